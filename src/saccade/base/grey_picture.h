#pragma once

#include <vector>

#include "saccade/base/frame.h"

namespace saccade {

/// 16 bits of grey, in rows without padding.
struct GreyPicture {
  GreyPicture() = default;
  explicit GreyPicture(Size of) : size(of), samples(of.area()) {}

  uint16_t* row(ptrdiff_t y) { return samples.data() + y * size.width; }
  [[nodiscard]] const uint16_t* row(ptrdiff_t y) const { return samples.data() + y * size.width; }

  Size size;
  std::vector<uint16_t> samples;
};

/// A frame that owns the picture, and has it as all three planes.
inline Frame frame_of(GreyPicture picture) {
  const auto own = std::make_shared<const GreyPicture>(std::move(picture));
  const Plane plane{reinterpret_cast<const uint8_t*>(own->samples.data()), ptrdiff_t{2} * own->size.width, own->size};
  return {.planes = {plane, plane, plane}, .colour = {.bit_depth = 16}, .size = own->size, .pixels = own};
}

/// Of a plane of more than 8 bits.
inline const uint16_t* wide_row(const Plane& plane, ptrdiff_t y) {
  return reinterpret_cast<const uint16_t*>(plane.data + y * plane.stride_bytes);
}

}  // namespace saccade
