#include "saccade/counting/tracking/trails.h"

#include <algorithm>

namespace saccade::tracking {
namespace {

constexpr Seconds kLongestGap = 3s;  // over the time for which the tracker looks for a moving object
constexpr Seconds kSmoothing = 0.4s;
constexpr double kSmoothingReach = 0.4;  // in box sizes; over more, a path is no longer straight and even

/// Averages a observation with what pairs of its neighbours, one on each side, say of that moment.
Box smoothed(const std::deque<Observation>& trail, size_t index) {
  const Observation& middle = trail[index];
  const auto is_near = [&](const Observation& other) {
    return std::chrono::abs(other.at.time - middle.at.time) <= kSmoothing &&
           length(other.box.centre() - middle.box.centre()) <= kSmoothingReach * middle.box.scale();
  };
  Box box = middle.box;
  for (size_t step = 1; step <= index && index + step < trail.size(); ++step) {
    const Observation& before = trail[index - step];
    const Observation& after = trail[index + step];
    if (!is_near(before) || !is_near(after)) break;
    const double share = (middle.at.time - before.at.time) / (after.at.time - before.at.time);
    box = lerp(box, lerp(before.box, after.box, share), 2.0 / (2 * step + 1));
  }
  return box;
}

/// The pose at `share` of the way from observation `index` to the next. Each joint follows a cubic that has its
/// measured velocity at both ends.
Pose pose_between(const std::deque<Observation>& trail, size_t index, double share) {
  const Observation& from = trail[index];
  const Observation& to = trail[index + 1];
  const Seconds span = to.at.time - from.at.time;
  // A neighbour much nearer or farther in time says little of the velocity over this span.
  const auto usable = [&](size_t neighbour, const Observation& end) {
    if (neighbour >= trail.size()) return end;
    const Seconds apart = std::chrono::abs(trail[neighbour].at.time - end.at.time);
    return apart < 3 * span ? trail[neighbour] : end;
  };
  const Observation before = usable(index - 1, from);
  const Observation after = usable(index + 2, to);
  Pose pose;
  for (size_t joint = 0; joint < pose.size(); ++joint) {
    const auto place = [&](const Observation& observation) { return (*observation.pose)[joint].place; };
    const Point straight = place(to) - place(from);
    const Point leaving = (place(to) - place(before)) * (span / (to.at.time - before.at.time)) - straight;
    const Point arriving = (place(after) - place(from)) * (span / (after.at.time - from.at.time)) - straight;
    const Point bend = (leaving * (1 - share) - arriving * share) * (share * (1 - share));
    pose[joint] = {place(from) + straight * share + bend,
                   std::lerp((*from.pose)[joint].score, (*to.pose)[joint].score, share)};
  }
  return pose;
}

}  // namespace

void Trails::add(const TrackUpdate& update) {
  for (const Observation& observation : update.observations) tracks_[observation.track].push_back(observation);
  recent_.push_back(update.at);
  while (recent_.size() > 3 && update.at.time - recent_[1].time > kLongestGap) recent_.pop_front();
}

std::vector<Observation> Trails::in_frame(int64_t frame) {
  std::vector<Observation> found;
  for (auto& [id, trail] : tracks_) {
    const auto frame_of = [](const Observation& observation) { return observation.at.frame; };
    const size_t next = std::ranges::upper_bound(trail, frame, {}, frame_of) - trail.begin();
    if (next == 0 || (next == trail.size() && trail.back().at.frame < frame)) continue;
    Observation seen = trail[next - 1];
    seen.box = smoothed(trail, next - 1);
    if (seen.at.frame < frame) {
      const Observation& after = trail[next];
      const double share = 1.0 * (frame - seen.at.frame) / (after.at.frame - seen.at.frame);
      seen = {id,
              {seen.at.time + (after.at.time - seen.at.time) * share, frame},
              lerp(seen.box, smoothed(trail, next), share),
              std::min(seen.score, after.score),
              after.label,
              after.pose ? std::make_shared<Pose>(pose_between(trail, next - 1, share)) : nullptr,
              true};
    }
    found.push_back(seen);
    const Seconds oldest_needed = trail[next - 1].at.time - kSmoothing;
    while (trail.size() > 1 && trail[1].at.time < oldest_needed) trail.pop_front();
  }
  std::erase_if(tracks_, [&](const auto& entry) { return entry.second.back().at.frame <= frame; });
  return found;
}

void Trails::release(int64_t end, const std::function<void(const Observation&)>& take) {
  while (!tracks_.empty()) {
    int64_t frame = INT64_MAX;
    for (const auto& [id, trail] : tracks_) frame = std::min(frame, std::max(released_, trail.front().at.frame));
    if (frame >= end) return;
    std::ranges::for_each(in_frame(frame), take);
    released_ = frame + 1;
  }
}

}  // namespace saccade::tracking
