#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "saccade/tracking/sighting.h"

namespace saccade::analytics {

/// Where an object stood at one time.
struct Footstep {
  Seconds time{};
  Point place;
  double scale = 0;  ///< Of its box, which sets how much of its motion may be jitter.
};

inline Footstep footstep_of(const tracking::Sighting& sighting) {
  return {sighting.at.time, sighting.box.foot(), sighting.box.scale()};
}

inline Footstep lerp(const Footstep& a, const Footstep& b, double share) {
  return {a.time + (b.time - a.time) * share, lerp(a.place, b.place, share), std::lerp(a.scale, b.scale, share)};
}

/// One track's way over the ground. It yields nothing until the object has really moved, so a parked car has no
/// path however its box trembles. Detectors lose objects at the frame's edge, so a path that heads out of the
/// frame is continued until it is outside, and one that comes in is begun there.
class Path {
 public:
  /// `before_birth` is the analysed frame before the first sighting, if there was one.
  Path(Size frame, std::optional<Seconds> before_birth) : frame_(frame), before_birth_(before_birth) {}

  std::vector<Footstep> add(const tracking::Sighting& sighting);
  /// `missed_at` is the first analysed frame without the object, and `now` the latest.
  [[nodiscard]] std::optional<Footstep> exit(Seconds missed_at, Seconds now) const;

  [[nodiscard]] bool moving() const { return moving_; }

 private:
  [[nodiscard]] std::optional<Footstep> beyond_edge(const tracking::Sighting& inner, const tracking::Sighting& outer,
                                                    Seconds unseen, Seconds limit) const;

  Size frame_;
  std::optional<Seconds> before_birth_;
  std::optional<tracking::Sighting> first_;
  /// From the latest sighting that lies clearly apart from the newest, to the newest.
  std::deque<tracking::Sighting> recent_;
  bool moving_ = false;
};

}  // namespace saccade::analytics
