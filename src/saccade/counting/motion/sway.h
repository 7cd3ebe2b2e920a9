#pragma once

#include <vector>

#include "saccade/counting/motion/thumbnail.h"

namespace saccade::motion {

/// Finds how far a camera has swung, from the edges of its background.
class SwayEstimator {
 public:
  void set_background(const Thumbnail& background);

  struct Fit {
    Point sway;             ///< In the frame's pixels.
    double edges_seen = 1;  ///< The share of the background's edges that the picture shows there.
  };
  /// `before` is the last sway, near which it searches. `gain` brings the background to the picture's exposure.
  [[nodiscard]] Fit estimate(const Thumbnail& picture, Point before, float gain) const;

 private:
  /// A pixel of the background at which it changes steeply.
  struct Edge {
    int x, y;
    float value, slope_x, slope_y;
  };
  [[nodiscard]] float misfit(const Image<float>& grey, Point shift, float gain) const;
  [[nodiscard]] Point refined(const Image<float>& grey, Point shift, float gain) const;

  std::vector<Edge> edges_;
};

}  // namespace saccade::motion
