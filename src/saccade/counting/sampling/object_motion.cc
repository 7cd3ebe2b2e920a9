#include "saccade/counting/sampling/object_motion.h"

#include <cmath>

namespace saccade::sampling {
namespace {

constexpr Seconds kBaseline = 0.18s;

ObjectMotion measure(const tracking::Observation& before, const tracking::Observation& now) {
  const double span = (now.at.time - before.at.time).count();
  const double across = std::log(now.box.width() / before.box.width());
  const double down = std::log(now.box.height() / before.box.height());
  ObjectMotion motion{now.box, now.label, (now.box.centre() - before.box.centre()) / span, (across + down) / span,
                      (across - down) / span};
  for (size_t i = 0; now.pose && before.pose && i < now.pose->size(); ++i) {
    const Keypoint& from = (*before.pose)[i];
    const Keypoint& to = (*now.pose)[i];
    if (from.seen() && to.seen()) motion.points.push_back({to.place, (to.place - from.place) / span, now.box.scale()});
  }
  if (motion.points.empty()) motion.points.push_back({now.box.centre(), motion.velocity, now.box.scale()});
  return motion;
}

}  // namespace

std::vector<ObjectMotion> MotionEstimator::update(const tracking::TrackUpdate& update) {
  std::vector<ObjectMotion> motions;
  for (const tracking::Observation& observation : update.observations) {
    std::deque<tracking::Observation>& trail = recent_[observation.track];
    trail.push_back(observation);
    while (trail.size() > 2 && observation.at.time - trail[1].at.time >= kBaseline) trail.pop_front();
    if (observation.at.frame == update.at.frame && observation.at.time > trail.front().at.time) {
      motions.push_back(measure(trail.front(), observation));
    }
  }
  for (const tracking::TrackId id : update.ended) recent_.erase(id);
  return motions;
}

}  // namespace saccade::sampling
