#pragma once

#include <span>
#include <vector>

#include "saccade/counting/tracking/observation.h"

// How well a cheap analysis agrees with a thorough one of the same frames. Each is every update of one tracker.
namespace saccade::sampling {

/// Accuracy is all that was earned over all that was possible.
struct Mark {
  Seconds time{};
  double earned = 0;
  double possible = 0;
};

/// A mark for each person in each frame of `reference`: the keypoint similarity of the best estimate.
std::vector<Mark> mark_poses(std::span<const tracking::TrackUpdate> reference,
                             std::span<const tracking::TrackUpdate> estimate);

/// A mark for each object that moved in `reference`: earned if one track of `estimate` followed it most of the way.
std::vector<Mark> mark_tracks(std::span<const tracking::TrackUpdate> reference,
                              std::span<const tracking::TrackUpdate> estimate);

/// The sum of the marks, timed at the first.
Mark sum(std::span<const Mark> marks);

}  // namespace saccade::sampling
