#pragma once

#include <array>

#include "saccade/base/geometry.h"
#include "saccade/base/time.h"

namespace saccade::tracking {

/// How a box is moving, and how well that is known.
struct Motion {
  Point velocity;     ///< Pixels a second.
  double growth = 0;  ///< Of the logarithm of its size, a second.
  double velocity_error = 0;
};

/// A Kalman filter over a box's centre and the logarithms of its sides, in real time. Noise is relative to the
/// box's size, so one setting serves every resolution and distance.
class MotionFilter {
 public:
  MotionFilter(const Box& box, const Motion& prior);

  /// Assumes a steady velocity in the world, not the picture: what grows also speeds up.
  void predict(Seconds step);
  /// Prediction for something that stands still, however long the step.
  void hold();

  /// Where a box is cut off by the frame's edge, its size says little. `cut` says which sides are affected.
  struct Measurement {
    Box box;
    bool width_cut = false;
    bool height_cut = false;
  };

  /// Up to a constant, with positions in box sizes.
  [[nodiscard]] double log_likelihood(const Measurement& seen) const;
  void correct(const Measurement& seen);

  [[nodiscard]] Box box() const;
  [[nodiscard]] Motion motion() const;
  /// One standard deviation of the centre, in pixels.
  [[nodiscard]] double spread() const;
  /// Holds the centre of every box that could fit.
  [[nodiscard]] Box search_area() const;

 private:
  struct Axis {
    double value = 0, rate = 0;
    double value_variance = 0, covariance = 0, rate_variance = 0;

    void predict(double step, double noise);
    void correct(double seen, double variance);
  };
  struct Reading {
    double value, variance;
  };
  [[nodiscard]] std::array<Reading, 4> read(const Measurement& seen) const;

  std::array<Axis, 4> axes_;  ///< x, y, log width, log height.
  bool width_cut_ = false;
  bool height_cut_ = false;
};

}  // namespace saccade::tracking
