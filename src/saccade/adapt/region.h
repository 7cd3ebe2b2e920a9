#pragma once

#include <array>
#include <vector>

#include "saccade/adapt/subject.h"
#include "saccade/base/time.h"
#include "saccade/models/detector.h"

namespace saccade::adapt {

/// What to ask of a detector.
struct View {
  Box box;
  int shorter_side = 0;  ///< Of the box, once shrunk.
};

/// The part of the frame that serves a site's lines, zones and ground. It grows to hold large objects there.
class Region {
 public:
  explicit Region(const Subject& subject);

  /// From the nearest line, zone or ground. 0 inside one, and everywhere if all of the frame matters.
  [[nodiscard]] double distance(Point place) const;

  void notice(Seconds now, const Box& object);

  [[nodiscard]] Box box() const;
  /// The region at the scale that the whole frame would have at `shorter_side`, widened to fill the model's input.
  [[nodiscard]] View view(const models::Detector& detector, int shorter_side) const;

 private:
  Size frame_;
  std::vector<std::array<Point, 2>> lines_;
  std::vector<Polygon> areas_;
  Box least_;
  std::array<Box, 2> needed_;  ///< By the objects of this period, and of the one before.
  Seconds period_start_{};
};

}  // namespace saccade::adapt
