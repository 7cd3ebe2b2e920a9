#pragma once

#include <array>
#include <optional>
#include <vector>

#include "saccade/counting/events/site.h"
#include "saccade/counting/tracking/observation.h"

namespace saccade::events {

/// Takes points of the picture to metres on the ground.
class GroundPlane {
 public:
  GroundPlane(const Ground& ground, Size frame);

  /// Nothing outside the calibrated rectangle where errors grow quickly.
  [[nodiscard]] std::optional<Point> locate(const Box& box) const;

 private:
  Size frame_;
  Box area_m_;
  std::array<double, 9> homography_{};
};

/// One object's typical speed over the calibrated ground.
class SpeedMeter {
 public:
  void add(Seconds time, Point place_m);

  struct Reading {
    Seconds time{};  ///< Halfway through the measurement.
    double kmh = 0;
    double spread_kmh = 0;  ///< Either way, from the jitter of its box. It knows nothing of a wrong calibration.
  };
  /// Nothing if the object was seen there too briefly, or fewer than three times.
  [[nodiscard]] std::optional<Reading> read() const;

 private:
  std::vector<std::pair<Seconds, Point>> samples_;
  Seconds spacing_{};
};

}  // namespace saccade::events
