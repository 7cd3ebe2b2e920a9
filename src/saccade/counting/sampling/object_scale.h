#pragma once

#include <cmath>
#include <deque>
#include <optional>

#include "saccade/base/geometry.h"

namespace saccade::sampling {

/// How many times the pixels across an object, and the frames, that the default accuracy gets.
inline double effort_factor(double accuracy) { return std::exp2(5 * (accuracy - 0.9)); }

/// Learns how large a camera's moving objects are where they are counted, and so the resolution that suits them.
class ObjectScale {
 public:
  /// A higher `accuracy` gives objects more pixels. Unless they are counted `at_lines`, they go on into the distance,
  /// and the smallest cannot all be served.
  ObjectScale(Size frame, double accuracy, bool at_lines) : frame_(frame), accuracy_(accuracy), at_lines_(at_lines) {}

  /// It passes over a small box that the frame's edge cuts.
  void add(const Box& object);
  /// The frame's shorter side, once it is scaled. Nothing until enough objects have been seen.
  [[nodiscard]] std::optional<double> best_side() const;

 private:
  Size frame_;
  double accuracy_;
  bool at_lines_;
  std::deque<double> sizes_;  ///< The latest.
};

}  // namespace saccade::sampling
