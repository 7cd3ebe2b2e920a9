#pragma once

#include <array>

#include "saccade/image/image.h"

namespace saccade::match {

/// A blob, and the gradients around it (Lowe, 2004), upright and as square roots (Arandjelović and Zisserman, 2012).
struct SiftFeature {
  static constexpr int kCells = 4, kDirections = 8, kLength = kCells * kCells * kDirections;

  UnitPoint place;
  float weight = 0;                        ///< How likely it is to outlive an edit.
  std::array<float, kLength> gradients{};  ///< By direction, row and column. Of unit length.

  /// Where an element of `gradients` goes in a mirror.
  static constexpr int mirrored(int element) {
    const int direction = element / (kCells * kCells), cell = element % (kCells * kCells);
    return (kDirections * 3 / 2 - direction) % kDirections * kCells * kCells + (cell ^ (kCells - 1));
  }
};

/// Pictures should have about this many pixels.
inline constexpr double kSiftArea = 192 * 128;

/// About a hundred at most, the weightiest first.
std::vector<SiftFeature> sift_features(const Image<uint8_t>& picture);

}  // namespace saccade::match
