#pragma once

#include "saccade/enhance/field.h"
#include "saccade/enhance/gauge.h"

// Vessels, catheters and the edges of bones. In all fields, what absorbs more is higher.
namespace saccade::enhance {

struct Survey {
  float noise = 0;    ///< Of a smoothed pixel's height over its ring.
  double ridged = 0;  ///< The share of the region that lines and edges cover.
};

/// From a sparse lattice.
Survey survey(const Field& smoothed, const Gauge& gauge);

/// Half of a ring, in steps of an eighth of a half turn, as offsets in whole pixels.
std::array<Point, 8> half_ring(int radius);

/// What would be left if every spot were taken away. It leaves out a ring's width of the border, so each of its rows
/// begins with the pixel that far in.
void detect_ridges(const Field& smoothed, const Gauge& gauge, const XrayKernels& kernels, graph::Stripes& stripes,
                   Field& ridges);

}  // namespace saccade::enhance
