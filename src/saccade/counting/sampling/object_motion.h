#pragma once

#include <deque>
#include <map>
#include <vector>

#include "saccade/counting/tracking/observation.h"

namespace saccade::sampling {

struct MovingPoint {
  Point place;
  Point velocity;    ///< Pixels a second.
  double scale = 0;  ///< Of the object that it belongs to.
};

/// How a tracked object is changing.
struct ObjectMotion {
  Box box;
  int label = 0;
  Point velocity;
  double growth = 0;                ///< Of the logarithm of its area, a second.
  double reshaping = 0;             ///< Of the logarithm of its aspect ratio, a second.
  std::vector<MovingPoint> points;  ///< Its visible joints if it has a pose, else its centre.
};

/// Measures tracks over a fixed stretch of time, so that jitter does not look like speed at a high frame rate.
class MotionEstimator {
 public:
  /// Those that were seen in this update's frame, and earlier too.
  std::vector<ObjectMotion> update(const tracking::TrackUpdate& update);

 private:
  std::map<tracking::TrackId, std::deque<tracking::Observation>> recent_;
};

}  // namespace saccade::sampling
