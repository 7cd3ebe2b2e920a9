#include "saccade/counting/sampling/motion_gate.h"

#include <algorithm>

namespace saccade::sampling {
namespace {

// In an object's or a patch of motion's own sizes.
constexpr double kObjectSlack = 0.4;  // for its shadow, and for a change of course
constexpr double kUnexplainedSlack = 0.6;
constexpr double kNearGate = 2;

constexpr double kSpeedSlack = 1.3;  // what nears the camera speeds up
constexpr Seconds kLeastBackoff = 0.5s;
constexpr Seconds kMostBackoff = 8s;

Box loosened(const Box& box, double slack) { return box.grown(slack * box.scale()); }

}  // namespace

bool MotionGate::has_motion(Seconds now) const {
  const std::span ignored = now - last_detection_ < backoff_ ? std::span(unexplained_) : std::span<const Box>();
  return !sensor_.changes(region_.box(), ignored).empty();
}

std::vector<Box> MotionGate::expected(Seconds now) const {
  std::vector<Box> boxes = objects_;
  for (const ObjectMotion& object : motions_) {
    const Point farthest = object.velocity * (kSpeedSlack * (now - last_detection_).count());
    boxes.push_back(loosened(hull(object.box, object.box.moved(farthest)), kObjectSlack));
  }
  return boxes;
}

std::vector<Box> MotionGate::new_motion(Seconds now) const {
  std::vector<Box> known = expected(now);
  known.insert(known.end(), unexplained_.begin(), unexplained_.end());
  return sensor_.changes(region_.box(), known);
}

bool MotionGate::needs_closer_detection(Seconds now) const {
  return now - last_closer_detection_ >= backoff_ && std::ranges::any_of(unexplained_, [&](const Box& motion) {
           return region_.distance(motion.centre()) < kNearGate * motion.scale();
         });
}

std::vector<Box> MotionGate::observe(Seconds now, std::span<const Detection> detections,
                                     std::span<const ObjectMotion> motions, bool closer) {
  std::vector<Box> changes = sensor_.changes(region_.box(), {});
  const bool any_new = !new_motion(now).empty();
  std::vector<Box> known = expected(now);
  objects_.clear();
  for (const Detection& detection : detections) objects_.push_back(loosened(detection.box, kObjectSlack));
  known.insert(known.end(), objects_.begin(), objects_.end());
  unexplained_ = sensor_.changes(region_.box(), known);
  for (Box& motion : unexplained_) motion = loosened(motion, kUnexplainedSlack);

  const bool in_vain = !any_new && !unexplained_.empty();
  backoff_ = in_vain ? std::clamp(2 * (now - last_detection_), kLeastBackoff, kMostBackoff) : kLeastBackoff;
  if (closer) last_closer_detection_ = now;
  motions_.assign(motions.begin(), motions.end());
  last_detection_ = now;
  sensor_.set_reference();
  return changes;
}

}  // namespace saccade::sampling
