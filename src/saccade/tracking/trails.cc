#include "saccade/tracking/trails.h"

#include <algorithm>

namespace saccade::tracking {
namespace {

constexpr Seconds kLongestGap = 4s;  // over the time for which the tracker looks for a moving object

}  // namespace

void Trails::add(const TrackUpdate& update) {
  for (const Sighting& sighting : update.sightings) tracks_[sighting.track].push_back(sighting);
  recent_.push_back(update.at);
  while (recent_.size() > 3 && update.at.time - recent_[1].time > kLongestGap) recent_.pop_front();
}

std::vector<Sighting> Trails::in_frame(int64_t frame) {
  std::vector<Sighting> found;
  for (auto& [id, trail] : tracks_) {
    while (trail.size() > 1 && trail[1].at.frame <= frame) trail.pop_front();
    const Sighting& before = trail.front();
    if (before.at.frame == frame) {
      found.push_back(before);
    } else if (before.at.frame < frame && trail.size() > 1) {
      const Sighting& after = trail[1];
      const double share = 1.0 * (frame - before.at.frame) / (after.at.frame - before.at.frame);
      const Moment at{before.at.time + (after.at.time - before.at.time) * share, frame};
      found.push_back({id, at, lerp(before.box, after.box, share), std::min(before.score, after.score), after.label});
    }
  }
  std::erase_if(tracks_, [&](const auto& entry) { return entry.second.back().at.frame <= frame; });
  return found;
}

std::optional<int64_t> Trails::next_frame(int64_t frame) const {
  std::optional<int64_t> first;
  for (const auto& [id, trail] : tracks_)
    first = std::min(first.value_or(INT64_MAX), std::max(frame, trail.front().at.frame));
  return first;
}

}  // namespace saccade::tracking
