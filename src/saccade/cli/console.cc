#include "saccade/cli/console.h"

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <syncstream>

#include "saccade/base/calendar.h"
#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/base/files.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/outputs.h"
#include "saccade/engine/trace.h"

namespace saccade::cli {
namespace {

constexpr const char* kClearLine = "\r\033[K";

StopFlag interrupted;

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
  std::cout << (json ? output::json_line(result.json) : printable_lines(result.summary)) << std::flush;
  for (const std::string& warning : result.warnings) say("warning: " + warning);
  if (!std::cout) throw Error("cannot write to standard output");
}

void say(std::string_view line) { std::osyncstream(std::cerr) << printable_line(line) << '\n'; }

void log_line(const std::string& line) { say(Calendar::of_unix_time().text(unix_time()) + ' ' + line); }

ProgressBar::ProgressBar(std::string title)
    : title_(std::move(title)), visible_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void ProgressBar::clear() {
  if (std::exchange(drawn_, start_) != start_) std::cerr << kClearLine;
}

void ProgressBar::show(std::optional<double> share, const std::string& detail) {
  const auto now = std::chrono::steady_clock::now();
  if (!visible_ || now - drawn_ < 100ms) return;
  drawn_ = now;
  std::string line = kClearLine + printable_line(title_ + ' ' + detail);
  if (share && *share > 0) {
    constexpr int kWidth = 20;
    const double done = std::min(*share, 1.0);
    line += std::format(" [{:-<{}}] {:3.0f}%, {} left", std::string(std::lround(done * kWidth), '#'), kWidth,
                        100 * done, clock_text((now - start_) * (1 - done) / done));
  }
  std::cerr << line;
}

void ProgressBar::show(Seconds position, std::optional<Seconds> duration) {
  if (visible_) show(duration ? std::optional(position / *duration) : std::nullopt, clock_text(position));
}

void traced(const std::string& file, const std::function<void()>& command) {
  if (file.empty()) return command();
  if (lower(Path(file).extension().string()) != ".json") throw UsageError("{}: a trace's name must end in .json", file);
  claim_output(file, FileKind::kTrace);
  engine::Trace trace(file);
  command();
  if (!trace.finish()) say(std::format("warning: {} holds only the first {} steps", file, engine::Trace::kMostSlices));
}

}  // namespace saccade::cli
