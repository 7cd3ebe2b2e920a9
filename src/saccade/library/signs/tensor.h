#pragma once

#include <array>
#include <optional>
#include <span>

#include "saccade/base/frame.h"
#include "saccade/image/image.h"

namespace saccade::signs {

/// The structure tensor: edges at twice their angle, as long as their energy when all channels agree.
struct Tensor {
  Image<float> cosine, sine, energy;
};

/// The region stretched over `size`. Beyond the frame lies `outside`, or else the nearest of its pixels.
std::array<Image<float>, 3> colours_of(const Frame& frame, const Box& region, Size size,
                                       std::optional<float> outside = {});

/// Of the region stretched over `size`, summed over the colours of all layers.
Tensor tensor_of(std::span<const Frame> layers, const Box& region, Size size);

}  // namespace saccade::signs
