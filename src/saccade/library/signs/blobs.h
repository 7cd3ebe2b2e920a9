#pragma once

#include <vector>

#include "saccade/image/image.h"

namespace saccade::signs {

/// Loops over so many samples of local arrays are turned into vector code even at -O2.
inline constexpr size_t kBlock = 32;

/// Connected pixels on one side of a level.
struct Blob {
  int left = 0, top = 0, right = 0, bottom = 0;
  int area = 0;
  int runs = 0;      ///< Unbroken stretches of a row.
  int contrast = 0;  ///< The steps in value at both ends of every run, summed.

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
  [[nodiscard]] Box box() const { return {1.0 * left, 1.0 * top, 1.0 * right, 1.0 * bottom}; }
  void absorb(const Blob& other);
};

/// The blobs that are below a level, or else at or above it.
struct Slice {
  int level = 0;
  bool light = false;
  std::vector<Blob> blobs;
};

/// Both slices at every multiple of `step`, which is at least 2, without the blobs that are under `least_height`.
std::vector<Slice> slices_of(const Image<uint8_t>& channel, int step, int least_height);

}  // namespace saccade::signs
