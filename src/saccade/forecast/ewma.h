#pragma once

#include <algorithm>
#include <cstdint>

namespace saccade::forecast {

/// An exponentially weighted moving average. It begins as a plain mean, so that the first sample does not linger.
class Ewma {
 public:
  /// `weight` is that of each new sample.
  explicit Ewma(double weight = 0.1) : weight_(weight) {}
  /// One that has long stood at `value`.
  Ewma(double weight, double value) : weight_(weight), value_(value), samples_(1'000'000) {}

  void add(double sample) { value_ += std::max(weight_, 1.0 / ++samples_) * (sample - value_); }
  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] int64_t samples() const { return samples_; }

 private:
  double weight_;
  double value_ = 0;
  int64_t samples_ = 0;
};

}  // namespace saccade::forecast
