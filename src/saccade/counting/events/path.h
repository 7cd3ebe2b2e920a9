#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "saccade/counting/tracking/observation.h"

namespace saccade::events {

/// Where an object stood at one time.
struct PathPoint {
  Seconds time{};
  Point place;
  double scale = 0;  ///< Of its box, which sets how much of its motion may be jitter.
};

inline PathPoint footstep_of(const tracking::Observation& observation) {
  return {observation.at.time, observation.box.foot(), observation.box.scale()};
}

inline PathPoint lerp(const PathPoint& a, const PathPoint& b, double share) {
  return {a.time + (b.time - a.time) * share, lerp(a.place, b.place, share), std::lerp(a.scale, b.scale, share)};
}

/// One track's way over the ground. It yields nothing until the object has really moved, so a parked car has no
/// path however its box trembles. Detectors lose objects at the frame's edge, so a path that heads out of the
/// frame is continued until it is outside, and one that comes in is begun there.
class Path {
 public:
  /// `before_birth` is the analysed frame before the first observation, if there was one.
  Path(Size frame, std::optional<Seconds> before_birth) : frame_(frame), before_birth_(before_birth) {}

  std::vector<PathPoint> add(const tracking::Observation& observation);
  /// `missed_at` is the first analysed frame without the object, and `now` the latest.
  [[nodiscard]] std::optional<PathPoint> exit(Seconds missed_at, Seconds now) const;

  [[nodiscard]] bool moving() const { return moving_; }

 private:
  [[nodiscard]] std::optional<PathPoint> beyond_edge(const tracking::Observation& inner,
                                                     const tracking::Observation& outer, Seconds unseen,
                                                     Seconds limit) const;

  Size frame_;
  std::optional<Seconds> before_birth_;
  std::optional<tracking::Observation> first_;
  /// From the latest observation that lies clearly apart from the newest, to the newest.
  std::deque<tracking::Observation> recent_;
  bool moving_ = false;
};

}  // namespace saccade::events
