#pragma once

#include <optional>

#include "saccade/base/time.h"

namespace saccade::pipeline {

/// Measures whether a step got more done when more workers ran it, as one that waits for a disk does not. Costs vary
/// from item to item and drift, so it objects only beyond two standard errors, and gives in if throughput falls once
/// the workers are taken back.
class ScalingCheck {
 public:
  /// One run, which began as one of `concurrency` runs at this step.
  void observe(Seconds took, int concurrency);
  /// The most workers that are of use to the step, if more were not.
  [[nodiscard]] std::optional<double> ceiling() const;

 private:
  /// Sums over consecutive runs.
  struct Window {
    double runs = 0, concurrency_sum = 0, seconds = 0, squares = 0, longest = 0;

    [[nodiscard]] double concurrency() const { return concurrency_sum / runs; }
    /// Items a second, if the true mean cost is this many standard errors from the measured one.
    [[nodiscard]] double throughput(double errors = 0) const;
  };

  void judge(const Window& window);

  Window current_;
  std::optional<Window> before_, saturated_;
  int windows_since_ = 0;  ///< Since the later of those two.
};

}  // namespace saccade::pipeline
