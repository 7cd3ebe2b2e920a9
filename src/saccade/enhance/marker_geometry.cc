#include "saccade/enhance/marker_geometry.h"

namespace saccade::enhance {

MarkerGeometry MarkerGeometry::of(const Sizes& sizes, Size frame, double frames_per_second) {
  constexpr double kUsualField = 180;  // mm across, in cardiac work
  constexpr double kForeshortened = 0.6, kStretched = 1.15;
  constexpr double kWidestField = 0.7, kNarrowestField = 2;  // their pixels to a millimetre, over the usual field's
  constexpr double kMostMagnified = 1.6;                     // at the detector
  const double stated = sizes.pixel_mm ? 1 / *sizes.pixel_mm : frame.shorter() / kUsualField;
  const double least = sizes.pixel_mm ? stated : kWidestField * stated;
  const double most = !sizes.pixel_mm ? kNarrowestField * stated : sizes.at_patient ? stated : kMostMagnified * stated;

  MarkerGeometry geometry{.millimetre = std::sqrt(least * most)};
  const Length diameter = sizes.marker_diameter.value_or(Length{1});
  constexpr double kLeastDiameter = 4, kMostDiameter = 32;  // pixels
  geometry.diameter =
      std::clamp(diameter.value * (diameter.in_pixels ? 1 : geometry.millimetre), kLeastDiameter, kMostDiameter);
  if (const std::optional<Length> distance = sizes.marker_distance) {
    geometry.nearest = kForeshortened * distance->value * (distance->in_pixels ? 1 : least);
    geometry.farthest = kStretched * distance->value * (distance->in_pixels ? 1 : most);
  } else {
    constexpr double kShortest = 6, kLongest = 50;  // mm; stents are 8 to 48
    geometry.nearest = kShortest * least;
    geometry.farthest = kLongest * most;
  }
  geometry.nearest = std::max(geometry.nearest, 3.0 * geometry.ring());
  constexpr double kFastest = 250;                   // mm a second: an artery, or a table that is moved
  constexpr double kLeastStep = 13, kMostStep = 30;  // mm, whatever the frame rate
  geometry.longest_step = geometry.millimetre * std::clamp(kFastest / frames_per_second, kLeastStep, kMostStep);
  return geometry;
}

}  // namespace saccade::enhance
