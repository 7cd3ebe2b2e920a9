#include "saccade/fleet/scaling_factor.h"

#include <algorithm>
#include <utility>

namespace saccade::fleet {

void ScalingFactor::drop_oldest() {
  sum_ -= samples_.front().ratio;
  samples_.pop_front();
}

void ScalingFactor::age(Seconds now) {
  constexpr Seconds kWindow = 1min;
  while (!samples_.empty() && samples_.front().time < now - kWindow) drop_oldest();
}

void ScalingFactor::add(Seconds now, double ratio) {
  constexpr double kClearly = 1.3;   // times the usual ratio, which is beyond ordinary scatter
  constexpr double kWorstStall = 2;  // times the usual ratio, so that one stall cannot spoil the mean
  constexpr size_t kFewSamples = 4;  // fewer show neither a level nor a shift
  constexpr Seconds kLasting = 2s;   // what is shorter is a stall, and not a shift
  const double usual = value();
  const bool is_outlier = samples_.size() >= kFewSamples && (ratio > usual * kClearly || ratio < usual / kClearly);
  if (!is_outlier || (!outliers_.empty() && (ratio > usual) != (outliers_.front().ratio > usual))) {
    for (const Sample& outlier : std::exchange(outliers_, {}))
      sum_ += samples_.emplace_back(outlier.time, std::min(outlier.ratio, usual * kWorstStall)).ratio;
  }
  if (!is_outlier) {
    sum_ += samples_.emplace_back(now, ratio).ratio;
    return;
  }
  outliers_.push_back({now, ratio});
  if (outliers_.size() < kFewSamples || now - outliers_.front().time < kLasting) return;
  samples_ = std::exchange(outliers_, {});
  sum_ = 0;
  for (const Sample& sample : samples_) sum_ += sample.ratio;
  shifted_ = now;
}

}  // namespace saccade::fleet
