#include "saccade/enhance/gauge.h"

namespace saccade::enhance {

Gauge Gauge::of(const Sizes& sizes, Size frame, double frames_per_second) {
  constexpr double kUsualField = 180;  // mm across, in cardiac work
  constexpr double kForeshortened = 0.6, kStretched = 1.15;
  const double stated = sizes.pixel_mm ? 1 / *sizes.pixel_mm : frame.shorter() / kUsualField;
  const double least = sizes.pixel_mm ? stated : 0.7 * stated;
  const double most = !sizes.pixel_mm ? 2 * stated : sizes.at_patient ? stated : 1.6 * stated;

  Gauge gauge{.millimetre = std::sqrt(least * most)};
  const Length diameter = sizes.marker_diameter.value_or(Length{1});
  gauge.diameter = std::clamp(diameter.value * (diameter.in_pixels ? 1 : gauge.millimetre), 4.0, 32.0);
  if (const std::optional<Length> distance = sizes.marker_distance) {
    gauge.nearest = kForeshortened * distance->value * (distance->in_pixels ? 1 : least);
    gauge.farthest = kStretched * distance->value * (distance->in_pixels ? 1 : most);
  } else {
    gauge.nearest = 6 * least;  // stents are 8 to 48 mm long
    gauge.farthest = 50 * most;
  }
  gauge.nearest = std::max(gauge.nearest, 3.0 * gauge.ring());
  constexpr double kFastest = 250;  // mm a second: an artery, or a table that is moved
  gauge.longest_step = gauge.millimetre * std::clamp(kFastest / frames_per_second, 13.0, 30.0);
  return gauge;
}

}  // namespace saccade::enhance
