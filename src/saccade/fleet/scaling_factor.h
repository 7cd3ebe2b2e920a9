#pragma once

#include <deque>
#include <optional>

#include "saccade/base/time.h"

namespace saccade::fleet {

/// The mean ratio of measured to estimated time over the last minute; 1 without samples. When the ratio has clearly
/// moved for two seconds, it forgets what came before.
class ScalingFactor {
 public:
  void add(Seconds now, double ratio);
  void age(Seconds now);

  [[nodiscard]] double value() const { return samples_.empty() ? 1 : sum_ / samples_.size(); }
  /// When it last moved clearly, for the worse or the better.
  [[nodiscard]] std::optional<Seconds> shifted() const { return shifted_; }

 private:
  struct Sample {
    Seconds time;
    double ratio;
  };
  void drop_oldest();

  std::deque<Sample> samples_;
  double sum_ = 0;
  std::deque<Sample> outliers_;  ///< The latest, if they all lie well to one side.
  std::optional<Seconds> shifted_;
};

}  // namespace saccade::fleet
