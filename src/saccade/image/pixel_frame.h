#pragma once

#include <algorithm>
#include <vector>

#include "saccade/base/frame.h"

namespace saccade::image {

/// A frame with its own copy of these 0xAARRGGBB pixels, which are in rows without padding.
inline Frame frame_of_pixels(std::span<const uint32_t> pixels, Size size) {
  constexpr size_t kSlack = 64;  // vector code reads past a row's end
  const auto planes = std::make_shared<std::vector<uint8_t>>(3 * size.area() + kSlack);
  Frame frame{.size = size, .pixels = planes};
  for (size_t c = 0; c < 3; ++c) {
    uint8_t* plane = &(*planes)[c * size.area()];
    std::ranges::transform(pixels, plane, [c](uint32_t pixel) { return static_cast<uint8_t>(pixel >> (16 - 8 * c)); });
    frame.planes[c] = {plane, size.width, size};
  }
  return frame;
}

}  // namespace saccade::image
