#include "saccade/counting/events/duplicates.h"

#include <algorithm>

namespace saccade::events {
namespace {

constexpr Seconds kTrailMemory = 5s;
constexpr size_t kMostRecentCrossings = 32;
constexpr Seconds kSameCrossing = 0.2s;
constexpr Seconds kLongestVehicle = 1s;  // from the crossing of its front to that of its middle
constexpr double kLeastNesting = 0.35;   // on average; cars side by side in a slanting view have less
constexpr double kLeastFrontNesting = 0.4;
constexpr double kLeastAspect = 0.75;  // people and motorcycles are narrower, and do go close together
constexpr double kMostApart = 0.2;     // of the moments
constexpr int kFewestMoments = 3;

/// Of two tracks, over the moments at which both were seen.
struct Closeness {
  int moments = 0, apart = 0;
  double nesting = 0;
  double least_aspect = 0;
};

Closeness closeness_of(const DuplicateCrossings::Trail& one, const DuplicateCrossings::Trail& other) {
  Closeness sum;
  double one_aspect = 0, other_aspect = 0;
  for (const auto& [time, box] : one) {
    const auto same = std::ranges::lower_bound(other, time, {}, [](const auto& entry) { return entry.first; });
    if (same == other.end() || same->first != time) continue;
    ++sum.moments;
    sum.apart += nesting(box, same->second) == 0 ? 1 : 0;
    sum.nesting += nesting(box, same->second);
    one_aspect += box.width() / box.height();
    other_aspect += same->second.width() / same->second.height();
  }
  const int count = std::max(sum.moments, 1);
  return {sum.moments, sum.apart, sum.nesting / count, std::min(one_aspect, other_aspect) / count};
}

bool are_one_vehicle(const DuplicateCrossings::Trail& one, const DuplicateCrossings::Trail& other, Seconds between) {
  if (between > kLongestVehicle) return false;
  const Closeness both = closeness_of(one, other);
  if (both.moments < kFewestMoments || both.least_aspect < kLeastAspect || both.nesting < kLeastNesting) return false;
  if (between < kSameCrossing) return both.apart <= kMostApart * both.moments;
  // The front of a long vehicle crosses well before its middle, but is hardly ever seen without it.
  const bool never_alone = both.moments >= (1 - kMostApart) * std::min(one.size(), other.size());
  return never_alone && both.apart == 0 && both.nesting >= kLeastFrontNesting;
}

}  // namespace

void DuplicateCrossings::extend(Trail& trail, Seconds time, const Box& box) {
  trail.emplace_back(time, box);
  while (time - trail.front().first > kTrailMemory) trail.pop_front();
}

bool DuplicateCrossings::is_duplicate(const Event& crossing, const std::shared_ptr<const Trail>& trail) {
  const auto is_the_same = [&](const auto& earlier) {
    const Event& other = earlier.first;
    return other.gate == crossing.gate && other.forward == crossing.forward && earlier.second != trail &&
           are_one_vehicle(*trail, *earlier.second, std::chrono::abs(other.time - crossing.time));
  };
  if (std::ranges::any_of(recent_, is_the_same)) return true;
  recent_.emplace_back(crossing, trail);
  if (recent_.size() > kMostRecentCrossings) recent_.pop_front();
  return false;
}

}  // namespace saccade::events
