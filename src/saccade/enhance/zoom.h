#pragma once

#include "saccade/enhance/region_image.h"
#include "saccade/image/image.h"

namespace saccade::enhance {

inline constexpr int kBackdropCells = 32;  ///< Each way, in the estimate of what is wider.

/// The canvas at twice its size, with dense things dark. What is much wider than a stent is taken out, and the rest is
/// spread over the 16 bits by a curve that clips nothing. The canvas's side is a multiple of the cells.
void zoom(const RegionImage& canvas, double millimetre, const XrayKernels& kernels, graph::Stripes& stripes,
          Image<uint16_t>& picture);

}  // namespace saccade::enhance
