// Counts with progress. Ctrl-C gives the count so far.
#include <saccade/count.h>

#include <csignal>
#include <iostream>

namespace {

const saccade::Cancellation interruption;

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: count_with_progress VIDEO");
  std::signal(SIGINT, [](int /*signal*/) { interruption.cancel(); });  // NOLINT(bugprone-signal-handler): it is safe

  saccade::CountSettings settings;
  settings.site.lines = {{"road", {0, 0.75, 1, 0.75}}};
  saccade::Control control;
  control.cancellation = interruption;
  control.on_progress = [](const saccade::ProgressReport& now) { std::cerr << now.stage << ' ' << now.detail << '\r'; };

  const saccade::VideoCount counted = saccade::count_video(argv[1], settings, control);
  std::cout << counted.summary << (counted.cancelled ? "That is only its start.\n" : "");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
