#pragma once

#include <array>
#include <string>

#include "saccade/base/clock.h"
#include "saccade/base/trace.h"

namespace saccade::counting {

/// A frame's way, in order.
enum class Stage { kDecode, kSense, kPlan, kDetect, kTrack, kCount, kCheck, kWrite };
inline constexpr std::array kStageNames{"decode", "sense", "plan", "detect", "track", "count", "check", "write"};

/// Adds up one stream's time in each stage, and notes it in the trace if one is being written.
/// Different stages may run on different threads.
class StageTimes {
 public:
  explicit StageTimes(std::string stream_name) : stream_name_(std::move(stream_name)) {}

  /// Gives what `work` gives.
  auto run(Stage stage, const auto& work) {
    const Trace::Slice slice(stream_name_, kStageNames[static_cast<size_t>(stage)]);
    const Stopwatch stopwatch{totals_[static_cast<size_t>(stage)]};
    return work();
  }
  [[nodiscard]] const std::array<Seconds, kStageNames.size()>& totals() const { return totals_; }

 private:
  struct Stopwatch {
    Seconds& total;
    Seconds start = real_clock().now();
    ~Stopwatch() { total += real_clock().now() - start; }
  };

  std::string stream_name_;
  std::array<Seconds, kStageNames.size()> totals_{};
};

}  // namespace saccade::counting
