#pragma once

#include <array>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/counting/sampling/stream_spec.h"
#include "saccade/inference/detector.h"

namespace saccade::sampling {

using inference::View;

/// The part of the frame that serves a site's lines, zones and ground. It grows to hold large objects there.
class Region {
 public:
  explicit Region(const StreamSpec& stream);

  /// From the nearest line, zone or ground. 0 inside one, and everywhere if all of the frame matters.
  [[nodiscard]] double distance(Point place) const;

  /// Makes room for the object, if it is at a line or zone.
  void fit(Seconds now, const Box& object);

  [[nodiscard]] Box box() const;
  /// The region at the scale that the whole frame would have at `shorter_side`, widened to fill the model's input.
  [[nodiscard]] View view(const inference::Detector& detector, int shorter_side) const;

 private:
  Size frame_;
  std::vector<std::array<Point, 2>> lines_;
  std::vector<Polygon> areas_;
  Box least_;
  std::array<Box, 2> needed_;  ///< By the objects of this period, and of the one before.
  Seconds period_start_{};
};

}  // namespace saccade::sampling
