#pragma once

#include <span>
#include <vector>

#include "saccade/counting/sampling/motion_sensor.h"
#include "saccade/counting/sampling/object_motion.h"
#include "saccade/counting/sampling/region.h"

namespace saccade::sampling {

/// Says whether the motion since the last detection is worth another. Motion is of known objects; or unexplained, if
/// the detector has found nothing there, as in a swaying tree; or new.
class MotionGate {
 public:
  /// Both must outlive it.
  MotionGate(MotionSensor& sensor, const Region& region) : sensor_(sensor), region_(region) {}

  /// Unexplained motion counts ever more rarely while it lasts.
  [[nodiscard]] bool has_motion(Seconds now) const;
  [[nodiscard]] std::vector<Box> new_motion(Seconds now) const;
  /// Whether unexplained motion at a line or zone is due to be tried at a higher resolution.
  [[nodiscard]] bool needs_closer_detection(Seconds now) const;

  /// Takes in the current frame's detections, and makes it the reference. Gives all the motion since the one before.
  std::vector<Box> observe(Seconds now, std::span<const Detection> detections, std::span<const ObjectMotion> motions,
                           bool closer);

 private:
  /// Where known objects may be by now.
  [[nodiscard]] std::vector<Box> expected(Seconds now) const;

  MotionSensor& sensor_;
  const Region& region_;
  Seconds last_detection_{};
  Seconds last_closer_detection_{};
  std::vector<Box> objects_;
  std::vector<ObjectMotion> motions_;
  std::vector<Box> unexplained_;
  Seconds backoff_{};  ///< For how long unexplained motion is ignored.
};

}  // namespace saccade::sampling
