#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/context.h"
#include "saccade/output/json.h"

namespace saccade::cli {

/// From the first call on, Ctrl-C or SIGTERM raises this flag. A second one ends the program at once.
const StopFlag& interruption();

struct Result {
  output::Json json;
  std::string summary;
  std::vector<std::string> warnings;
};

/// The result to standard output, in one form or the other, and its warnings to standard error. Control characters
/// are escaped, but for line ends: a name in the summary needs printable_line().
void print(Result result, bool json);

/// One line to standard error, with its control characters escaped. For any thread.
void say(std::string_view line);
/// The same, after the time.
void log_line(const std::string& line);

/// A line on standard error that redraws itself, and starts afresh for each stage. Silent unless that is a terminal,
/// but for the notice of a download. print() and say() wipe it first. For any thread.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(const Progress& progress);
  void clear();

  /// For work that shows its progress here, and that Ctrl-C stops.
  Context context(int threads);

 private:
  bool visible_;
  std::string stage_;
  std::chrono::steady_clock::time_point start_, drawn_;
};

/// Runs `command`, and writes a trace of its steps unless `file` is empty.
void traced(const std::string& file, const std::function<void()>& command);

}  // namespace saccade::cli
