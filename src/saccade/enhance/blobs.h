#pragma once

#include "saccade/enhance/marker_geometry.h"
#include "saccade/enhance/marker_options.h"
#include "saccade/enhance/region_image.h"

namespace saccade::enhance {

/// A small dense thing, which may be a marker.
struct Blob {
  Point centre;
  float height = 0;         ///< Over its surroundings.
  float strength = 0;       ///< That, in deviations of the noise and texture around it.
  float isolation = 0;      ///< The share of its height that it has over whatever it touches.
  float line_strength = 0;  ///< How clearly a thin line runs through it, in deviations. Noise alone gives about 2.
  float area = 0;           ///< In pixels, halfway up that share.
};

/// Marker extraction: the highest few dozen blobs. Without `ridges` many places on lines are examined, and may crowd
/// out the blobs.
std::vector<Blob> find_blobs(const RegionImage& smoothed, const RegionImage* ridges, float noise,
                             const MarkerGeometry& geometry, const BlobOptions& options, const XrayKernels& kernels,
                             graph::Stripes& stripes);

}  // namespace saccade::enhance
