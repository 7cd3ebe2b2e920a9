#include "saccade/tracking/trails.h"

#include <algorithm>

namespace saccade::tracking {
namespace {

constexpr Seconds kLongestGap = 3s;  // over the time for which the tracker looks for a moving object
constexpr Seconds kSmoothing = 0.4s;
constexpr double kSmoothingReach = 0.4;  // in box sizes; over more, a path is no longer straight and even

/// Averages a sighting with what pairs of its neighbours, one on each side, say of that moment.
Box smoothed(const std::deque<Sighting>& trail, size_t index) {
  const Sighting& middle = trail[index];
  const auto is_near = [&](const Sighting& other) {
    return std::chrono::abs(other.at.time - middle.at.time) <= kSmoothing &&
           length(other.box.centre() - middle.box.centre()) <= kSmoothingReach * middle.box.scale();
  };
  Box box = middle.box;
  for (size_t step = 1; step <= index && index + step < trail.size(); ++step) {
    const Sighting& before = trail[index - step];
    const Sighting& after = trail[index + step];
    if (!is_near(before) || !is_near(after)) break;
    const double share = (middle.at.time - before.at.time) / (after.at.time - before.at.time);
    box = lerp(box, lerp(before.box, after.box, share), 2.0 / (2 * step + 1));
  }
  return box;
}

}  // namespace

void Trails::add(const TrackUpdate& update) {
  for (const Sighting& sighting : update.sightings) tracks_[sighting.track].push_back(sighting);
  recent_.push_back(update.at);
  while (recent_.size() > 3 && update.at.time - recent_[1].time > kLongestGap) recent_.pop_front();
}

std::vector<Sighting> Trails::in_frame(int64_t frame) {
  std::vector<Sighting> found;
  for (auto& [id, trail] : tracks_) {
    const auto frame_of = [](const Sighting& sighting) { return sighting.at.frame; };
    const size_t next = std::ranges::upper_bound(trail, frame, {}, frame_of) - trail.begin();
    if (next == 0 || (next == trail.size() && trail.back().at.frame < frame)) continue;
    Sighting seen = trail[next - 1];
    seen.box = smoothed(trail, next - 1);
    if (seen.at.frame < frame) {
      const Sighting& after = trail[next];
      const double share = 1.0 * (frame - seen.at.frame) / (after.at.frame - seen.at.frame);
      seen = {id,
              {seen.at.time + (after.at.time - seen.at.time) * share, frame},
              lerp(seen.box, smoothed(trail, next), share),
              std::min(seen.score, after.score),
              after.label};
    }
    found.push_back(seen);
    const Seconds oldest_needed = trail[next - 1].at.time - kSmoothing;
    while (trail.front().at.time < oldest_needed) trail.pop_front();
  }
  std::erase_if(tracks_, [&](const auto& entry) { return entry.second.back().at.frame <= frame; });
  return found;
}

std::optional<int64_t> Trails::next_frame(int64_t frame) const {
  std::optional<int64_t> first;
  for (const auto& [id, trail] : tracks_) {
    first = std::min(first.value_or(INT64_MAX), std::max(frame, trail.front().at.frame));
  }
  return first;
}

}  // namespace saccade::tracking
