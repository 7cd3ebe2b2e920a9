#pragma once

#include "saccade/enhance/field.h"
#include "saccade/enhance/gauge.h"

namespace saccade::enhance {

/// A small dense thing, which may be a marker.
struct Spot {
  Point centre;
  float height = 0;     ///< Over its surroundings.
  float strength = 0;   ///< That, in deviations of the noise and texture around it.
  float isolation = 0;  ///< The share of its height that it has over whatever it touches.
  float threaded = 0;   ///< How clearly a thin line runs through it, in deviations. Noise alone gives about 2.
  float area = 0;       ///< In pixels, halfway up that share.
};

/// Marker extraction: the highest few dozen spots. Without `ridges` many places on lines are examined, and may crowd
/// out the spots.
std::vector<Spot> find_spots(const Field& smoothed, const Field* ridges, float noise, const Gauge& gauge,
                             const XrayKernels& kernels, graph::Stripes& stripes);

}  // namespace saccade::enhance
