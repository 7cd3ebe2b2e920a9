#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "saccade/base/geometry.h"

namespace saccade::match {

/// A small picture, in rows without padding.
struct Picture {
  Size size;
  std::vector<uint8_t> luma;
  std::vector<uint32_t> colour;  ///< 0xAARRGGBB, if it was asked for.

  static Picture of(std::span<const uint32_t> pixels, Size size, bool keep_colour = false);

  /// A quarter turn clockwise.
  [[nodiscard]] Picture turned() const;
  /// `region` is from 0 to 1. What lies outside the picture gets the level `outside`.
  [[nodiscard]] Picture resampled(Size wanted, const Box& region = {0, 0, 1, 1}, uint8_t outside = 0) const;

  /// The information in its steps from pixel to pixel, in bits: 0 for a blank, less for a blurred than a sharp one.
  [[nodiscard]] double entropy() const;
};

/// Where a quarter turn clockwise takes a part of a picture, from 0 to 1.
inline Box turned(const Box& part) { return {1 - part.bottom, part.left, 1 - part.top, part.right}; }

/// Whether a good part of these 0xAARRGGBB pixels has a hue that their brightness does not explain.
bool has_colours(std::span<const uint32_t> pixels);

/// The mean difference of two pictures of one size, from 0 to 255.
double distance(const Picture& a, const Picture& b);

}  // namespace saccade::match
