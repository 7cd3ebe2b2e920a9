#include "saccade/cli/console.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <mutex>
#include <syncstream>

#include "saccade/base/calendar.h"
#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/base/files.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/base/trace.h"
#include "saccade/cli/outputs.h"
#include "saccade/inference/pull.h"

namespace saccade::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

StopFlag interrupted;

// All progress bars share the terminal's last line.
std::mutex terminal_mutex;
bool bar_on_screen = false;

void wipe_bar() {
  const std::scoped_lock lock(terminal_mutex);
  if (std::exchange(bar_on_screen, false)) std::cerr << kClearLine;
}

}  // namespace

const StopFlag& interruption() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted.request(); };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) {
    if (!interrupted.requested()) sigaction(signal, &action, nullptr);
  }
  return interrupted;
}

void print(Result result, bool json) {
  if (interrupted.requested()) result.warnings.emplace_back("interrupted: the results cover only what was read");
  result.json["warnings"] = result.warnings;
  wipe_bar();
  std::cout << (json ? output::json_line(result.json) : printable_lines(result.summary)) << std::flush;
  for (const std::string& warning : result.warnings) say("warning: " + warning);
  if (!std::cout) throw Error("cannot write to standard output");
}

void say(std::string_view line) {
  wipe_bar();
  std::osyncstream(std::cerr) << printable_line(line) << '\n';
}

void log_line(const std::string& line) { say(Calendar::of_unix_time().text(unix_time()) + ' ' + line); }

ProgressBar::ProgressBar() : visible_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

Context ProgressBar::context(int threads) {
  return {threads, &interruption(), [this](const Progress& progress) { show(progress); }};
}

void ProgressBar::clear() {
  wipe_bar();
  const std::scoped_lock lock(terminal_mutex);
  stage_.clear();
}

void ProgressBar::show(const Progress& progress) {
  if (progress.stage == inference::kDownloadNotice) return say(std::format("{} {}", progress.stage, progress.detail));
  if (!visible_) return;
  const std::scoped_lock lock(terminal_mutex);
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(stage_, progress.stage) != progress.stage) start_ = drawn_ = now;
  if (now - drawn_ < 100ms) return;
  drawn_ = now;
  std::string line = kClearLine + printable_line(stage_ + ' ' + progress.detail);
  if (progress.share > 0) {
    constexpr int kWidth = 20;
    const double done = std::min(*progress.share, 1.0);
    line += std::format(" [{:-<{}}] {:3.0f}%, {} left", std::string(std::lround(done * kWidth), '#'), kWidth,
                        100 * done, clock_text((now - start_) * (1 - done) / done));
  }
  std::cerr << line;
  bar_on_screen = true;
}

void traced(const std::string& file, const std::function<void()>& command) {
  if (file.empty()) return command();
  if (lower(Path(file).extension().string()) != ".json") throw UsageError("{}: a trace's name must end in .json", file);
  claim_output(file, FileKind::kTrace);
  Trace trace(file);
  command();
  if (!trace.finish()) say(std::format("warning: {} holds only the first {} steps", file, Trace::kMostSlices));
}

}  // namespace saccade::cli
