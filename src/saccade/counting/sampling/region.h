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

  [[nodiscard]] bool has_gates() const { return !lines_.empty() || !areas_.empty(); }

  /// Makes room for the object, if it is at a line or zone. `velocity` is in pixels a second.
  void fit(Seconds now, const Box& object, Point velocity = {});
  /// For each frame. Makes room for a blob that reaches far out of the region, since the front of a bus looks like a
  /// car.
  void follow(Seconds now, std::span<const Detection> blobs);

  /// What it is before any object has been seen.
  [[nodiscard]] Box surroundings() const { return least_; }
  [[nodiscard]] Box box() const;
  /// The part in which an object must be followed to be counted, in this view and for objects like those so far.
  [[nodiscard]] Box focus(const View& view) const;
  /// The region at the scale that the whole frame would have at `shorter_side`, widened to fill the model's input.
  [[nodiscard]] View view(const inference::Detector& detector, int shorter_side) const;

 private:
  void forget(Seconds now);

  Size frame_;
  std::vector<std::array<Point, 2>> lines_;
  std::vector<Polygon> areas_;
  Box gates_;
  Box least_;
  std::array<Box, 2> needed_;  ///< By the objects of this period, and of the one before.
  Seconds period_start_{};
  double usual_speed_ = 0, usual_length_ = 0;  ///< Of the moving objects at the gates.
  Box long_objects_;
  Seconds long_objects_seen_{};
};

}  // namespace saccade::sampling
