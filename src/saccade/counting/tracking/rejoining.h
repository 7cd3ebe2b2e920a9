#pragma once

#include <optional>

#include "saccade/base/detection.h"
#include "saccade/base/time.h"

namespace saccade::tracking {

/// Mean difference per channel, from 0 to 1. Nothing unless both are known.
std::optional<double> difference(const std::optional<Appearance>& a, const std::optional<Appearance>& b);

/// Where one track was lost, or another began.
struct TrackEnd {
  Seconds time{};
  Box box;
  Point velocity;
  std::optional<Appearance> appearance;
};

/// How badly a new track fits as the sequel of a lost one: under 1 it does. Motion is judged from both sides of the
/// gap, which a match from frame to frame cannot do. `limbs` says that it is a person seen closely, who may turn, leap
/// and change shape.
double rejoining_cost(const TrackEnd& lost, const TrackEnd& found, bool limbs);

}  // namespace saccade::tracking
