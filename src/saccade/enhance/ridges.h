#pragma once

#include "saccade/enhance/marker_geometry.h"
#include "saccade/enhance/marker_options.h"
#include "saccade/enhance/region_image.h"

// Vessels, catheters and the edges of bones. In all images, what absorbs more is higher.
namespace saccade::enhance {

struct RegionStatistics {
  float noise = 0;    ///< Of a smoothed pixel's height over its ring.
  double ridged = 0;  ///< The share of the region that lines and edges cover.
};

/// From a sparse lattice.
RegionStatistics measure_region(const RegionImage& smoothed, const MarkerGeometry& geometry,
                                const RidgeOptions& options);

/// Half of a ring, in steps of an eighth of a half turn, as offsets in whole pixels.
std::array<Point, 8> half_ring(int radius);

/// What would be left if every blob were taken away. It leaves out a ring's width of the border, so each of its rows
/// begins with the pixel that far in.
void detect_ridges(const RegionImage& smoothed, const MarkerGeometry& geometry, const XrayKernels& kernels,
                   graph::Stripes& stripes, RegionImage& ridges);

}  // namespace saccade::enhance
