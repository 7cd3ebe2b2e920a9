#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/stop.h"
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

/// A line on standard error that redraws itself. Silent unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string title);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void clear();

  /// `share` is from 0 to 1, where the end is known.
  void show(std::optional<double> share, const std::string& detail);
  void show(Seconds position, std::optional<Seconds> duration);

 private:
  std::string title_;
  bool visible_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point drawn_ = start_;
};

/// Runs `command`, and writes a trace of its steps unless `file` is empty.
void traced(const std::string& file, const std::function<void()>& command);

}  // namespace saccade::cli
