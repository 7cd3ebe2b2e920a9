#pragma once

#include <deque>
#include <map>
#include <vector>

#include "saccade/tracking/sighting.h"

namespace saccade::adapt {

struct MovingPoint {
  Point place;
  Point velocity;    ///< Pixels a second.
  double scale = 0;  ///< Of the object that it belongs to.
};

/// How a tracked object is changing.
struct Mover {
  Box box;
  int label = 0;
  Point velocity;
  double growth = 0;                ///< Of the logarithm of its area, a second.
  double reshaping = 0;             ///< Of the logarithm of its aspect ratio, a second.
  std::vector<MovingPoint> points;  ///< Its visible joints if it has a pose, else its centre.
};

/// Measures tracks over a fixed stretch of time, so that jitter does not look like speed at a high frame rate.
class Movers {
 public:
  /// Those that were seen in this update's frame, and earlier too.
  std::vector<Mover> update(const tracking::TrackUpdate& update);

 private:
  std::map<tracking::TrackId, std::deque<tracking::Sighting>> recent_;
};

}  // namespace saccade::adapt
