#pragma once

#include <Eigen/Core>
#include <span>

#include "saccade/base/frame.h"

// The one image type. It is an Eigen array, so arithmetic works on whole images, and `image(y, x)` is a pixel.
namespace saccade {

/// Owns its pixels, in rows without padding. Colour is 0xAARRGGBB in a uint32_t, or an image for each plane.
/// A new one is not cleared; see filled().
template <class Pixel, int kHeight = Eigen::Dynamic, int kWidth = Eigen::Dynamic>
using Image = Eigen::Array<Pixel, kHeight, kWidth, Eigen::RowMajor>;

/// Reads pixels that something else owns, in rows that may be padded.
template <class Pixel>
using ImageView = Eigen::Map<const Image<Pixel>, Eigen::Unaligned, Eigen::OuterStride<>>;

template <class Pixel>
Image<Pixel> filled(Size size, Pixel value = 0) {
  return Image<Pixel>::Constant(size.height, size.width, value);
}

template <class Pixel>
Size size_of(const Image<Pixel>& image) {
  return {static_cast<int>(image.cols()), static_cast<int>(image.rows())};
}

/// Row after row.
template <class Pixel>
std::span<Pixel> pixels_of(Image<Pixel>& image) {
  return {image.data(), static_cast<size_t>(image.size())};
}
template <class Pixel>
std::span<const Pixel> pixels_of(const Image<Pixel>& image) {
  return {image.data(), static_cast<size_t>(image.size())};
}

/// `Pixel` is uint8_t for a plane of 8 bits, and uint16_t for a deeper one.
template <class Pixel>
ImageView<Pixel> plane_view(const Plane& plane) {
  return {reinterpret_cast<const Pixel*>(plane.data), plane.size.height, plane.size.width,
          Eigen::OuterStride<>(plane.stride_bytes / ptrdiff_t{sizeof(Pixel)})};
}

/// Of a plane of more than 8 bits.
inline const uint16_t* wide_row(const Plane& plane, ptrdiff_t y) {
  return reinterpret_cast<const uint16_t*>(plane.data + y * plane.stride_bytes);
}

/// A frame that owns the grey image, and has it as all three planes.
inline Frame frame_of(Image<uint16_t> grey) {
  const auto own = std::make_shared<const Image<uint16_t>>(std::move(grey));
  const Plane plane{reinterpret_cast<const uint8_t*>(own->data()), 2 * own->cols(), size_of(*own)};
  return {.planes = {plane, plane, plane}, .colour = {.bit_depth = 16}, .size = plane.size, .pixels = own};
}

/// A frame that owns these planes of R, G and B.
inline Frame frame_of(std::array<Image<uint8_t>, 3> rgb) {
  const auto own = std::make_shared<const std::array<Image<uint8_t>, 3>>(std::move(rgb));
  Frame frame{.size = size_of(own->front()), .pixels = own};
  for (size_t c = 0; c < own->size(); ++c) frame.planes[c] = {(*own)[c].data(), frame.size.width, frame.size};
  return frame;
}

}  // namespace saccade
