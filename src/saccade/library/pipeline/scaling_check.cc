#include "saccade/library/pipeline/scaling_check.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::pipeline {

double ScalingCheck::Window::throughput(double errors) const {
  const double mean = seconds / runs;
  const double error = std::sqrt(std::max(0.0, squares / runs - mean * mean) / runs);
  return concurrency() / std::max(mean + errors * error, 1e-9);
}

void ScalingCheck::observe(Seconds took, int concurrency) {
  constexpr double kFewestRuns = 30;
  current_ = {current_.runs + 1, current_.concurrency_sum + concurrency, current_.seconds + took.count(),
              current_.squares + took.count() * took.count(), std::max(current_.longest, took.count())};
  // Quick runs end first, so a window lasts until each worker has had a few.
  if (current_.runs >= std::max(kFewestRuns, 4 * current_.concurrency())) judge(std::exchange(current_, {}));
}

void ScalingCheck::judge(const Window& window) {
  constexpr double kMore = 1.3;        // workers, for a difference that noise does not hide
  constexpr double kLeastYield = 0.2;  // of what they should have added
  constexpr int kLongestMemory = 4, kLongestCeiling = 20;
  const auto yields = [&](const Window& few, const Window& many, double errors) {
    return many.throughput(-errors) >
           few.throughput(errors) * (1 + kLeastYield * (many.concurrency() / few.concurrency() - 1));
  };
  // Runs as long as this window's could not have ended within the one before, which therefore looks too quick.
  if (before_ && !saturated_ && window.longest * window.runs / window.seconds > before_->runs / before_->concurrency())
    before_.reset();
  ++windows_since_;
  if (saturated_) {
    const bool taken_back = kMore * window.concurrency() < saturated_->concurrency();
    if (windows_since_ < kLongestCeiling && !(taken_back && yields(window, *saturated_, -1))) return;
    saturated_.reset();
  } else if (before_ && window.concurrency() > kMore * before_->concurrency()) {
    if (!yields(*before_, window, 2)) {
      saturated_ = window;
      windows_since_ = 0;
      return;
    }
  } else if (before_ && window.concurrency() > before_->concurrency() && windows_since_ < kLongestMemory) {
    return;
  }
  before_ = window;
  windows_since_ = 0;
}

std::optional<double> ScalingCheck::ceiling() const {
  return saturated_ ? std::optional(std::ceil(before_->concurrency())) : std::nullopt;
}

}  // namespace saccade::pipeline
