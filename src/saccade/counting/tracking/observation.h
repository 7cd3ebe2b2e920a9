#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "saccade/base/geometry.h"
#include "saccade/base/pose.h"
#include "saccade/base/time.h"

namespace saccade::tracking {

/// From 1, in the order in which tracks are confirmed.
using TrackId = int64_t;

struct Moment {
  Seconds time{};
  int64_t frame = 0;
  Point sway;  ///< Of the camera: how far the scene lay from where it belongs.
};

/// A tracked object in one frame.
struct Observation {
  TrackId track = 0;
  Moment at;
  Box box;
  double score = 0;
  int label = 0;  ///< The track's best-supported label so far.
  std::shared_ptr<const Pose> pose;
  bool estimated = false;  ///< From the observations before and after it.

  /// Where it would be, had the camera not swayed.
  [[nodiscard]] Box steady_box() const { return box.moved(at.sway * -1); }
};

/// What one frame taught the tracker.
struct TrackUpdate {
  Moment at;
  /// In time order for each track. A track that has just been confirmed brings its earlier observations with it.
  std::vector<Observation> observations;
  std::vector<TrackId> ended;
  bool after_cut = false;  ///< The tracks that ended did not leave; the picture did.
};

}  // namespace saccade::tracking
