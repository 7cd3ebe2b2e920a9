#pragma once

#include <optional>

#include "saccade/shots/reel.h"
#include "saccade/shots/transition.h"

// Each says whether its kind of transition is at a frame that has one before it. `caution` is 1 by default, and scales
// the evidence needed.
namespace saccade::shots {

/// How far any of them looks, either way.
inline constexpr Seconds kFinderReach = 5s;

std::optional<Transition> cut_at(const Reel& reel, int64_t frame, float caution);
/// Into, out of or through a blank picture. It is a cut if it takes no time.
std::optional<Transition> fade_at(const Reel& reel, int64_t frame);
/// One dissolve is found at several frames, with different strengths.
std::optional<Transition> dissolve_at(const Reel& reel, int64_t frame, float caution);

}  // namespace saccade::shots
