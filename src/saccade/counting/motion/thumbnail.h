#pragma once

#include <cstdint>
#include <vector>

#include "saccade/image/frame_scaler.h"
#include "saccade/image/image.h"

namespace saccade::motion {

/// A frame of about 128 by 72 pixels: enough to tell what moves, for a hundredth of a detector's time.
struct Thumbnail {
  Size frame;
  Size size;
  Seconds time{};
  Image<float> rgb;  ///< Three planes, one under the other, from 0 to 1.
  Point sway;        ///< That has been taken out of it, in the frame's pixels.

  static Thumbnail of(const Frame& frame, image::FrameScaler& scaler);
  [[nodiscard]] auto plane(int index) const { return rgb.middleRows(index * size.height, size.height); }
  /// As a camera without this sway would have seen it.
  [[nodiscard]] Thumbnail steadied(Point camera_sway) const;

  struct Patch {
    Box box;  ///< In the frame's pixels.
    size_t pixels = 0;
    double fill = 0;  ///< The share of its box that it covers.
  };
  /// The clusters of a mask of this size. Pixels up to two apart are joined, since a windscreen often matches the
  /// road and splits a car.
  [[nodiscard]] std::vector<Patch> patches(Image<uint8_t> mask) const;
};

/// For each pixel of two thumbnails' `rgb`, the largest difference of a colour.
Image<float> largest_difference(const Image<float>& one, const Image<float>& other);

/// By what each plane of `older` is to be multiplied, both counted from `black` below 0, for the exposure of `newer`.
std::array<float, 3> exposure_change(const Image<float>& older, const Thumbnail& newer, float black);

/// Scales each plane of `older` to the exposure of `newer`. Cameras darken when a white van fills the view.
void match_exposure(Image<float>& older, const Thumbnail& newer);

}  // namespace saccade::motion
