#pragma once

#include <optional>

#include "saccade/base/geometry.h"

namespace saccade::enhance {

struct Length {
  double value = 0;
  bool in_pixels = false;  ///< Else in millimetres.
};

/// What is known of a sequence's sizes.
struct Sizes {
  std::optional<double> pixel_mm;
  bool at_patient = true;  ///< Else `pixel_mm` is at the detector, where things are up to 1.6 times as large.
  std::optional<Length> marker_distance;
  std::optional<Length> marker_diameter;  ///< None: a millimetre.
};

/// The same in pixels, with the gaps filled.
struct MarkerGeometry {
  static MarkerGeometry of(const Sizes& sizes, Size frame, double frames_per_second);

  double millimetre = 0;
  double diameter = 0;               ///< Of a marker.
  double nearest = 0, farthest = 0;  ///< How far apart the two may appear.
  double longest_step = 0;           ///< That they may take from frame to frame.

  /// A circle of this radius clears a marker.
  [[nodiscard]] int ring() const { return static_cast<int>(std::lround(1.4 * diameter)); }
  [[nodiscard]] double blur() const { return diameter / 4; }
};

}  // namespace saccade::enhance
