#pragma once

#include <optional>

#include "saccade/image/image.h"

// Conversion, blur, resampling and turning of images.
namespace saccade::image {

/// The whole frame as displayed, or a region of it, stretched over `size`. For many frames, keep a FrameScaler.
Image<uint32_t> rendered(const Frame& frame, Size size, const std::optional<Box>& region = {});

/// By BT.601's weights.
Image<uint8_t> luma_of(const Image<uint32_t>& colour);

/// By a Gaussian, with the edges repeated outward.
Image<float> blurred(const Image<float>& image, double sigma_across, double sigma_down);
inline Image<float> blurred(const Image<float>& image, double sigma) { return blurred(image, sigma, sigma); }

/// Between four pixels. `across` and `down` run from 0 to 1.
inline float bilinear(float top_left, float top_right, float bottom_left, float bottom_right, float across,
                      float down) {
  const float above = top_left + across * (top_right - top_left);
  const float below = bottom_left + across * (bottom_right - bottom_left);
  return above + down * (below - above);
}

/// Bilinear, with pixels' centres at whole numbers and the edges repeated outward.
inline float sample(const Image<float>& image, float x, float y) {
  x = std::clamp<float>(x, 0, image.cols() - 1);
  y = std::clamp<float>(y, 0, image.rows() - 1);
  const auto left = static_cast<Eigen::Index>(x), top = static_cast<Eigen::Index>(y);
  const Eigen::Index right = std::min(left + 1, image.cols() - 1), bottom = std::min(top + 1, image.rows() - 1);
  return bilinear(image(top, left), image(top, right), image(bottom, left), image(bottom, right), x - left, y - top);
}

/// `region`, from 0 to 1, stretched over `wanted`. What lies outside the image gets the level `outside`.
Image<uint8_t> resampled(const Image<uint8_t>& image, Size wanted, const Box& region = {0, 0, 1, 1},
                         uint8_t outside = 0);

/// A quarter turn clockwise.
template <class Pixel>
Image<Pixel> turned(const Image<Pixel>& image) {
  return image.transpose().rowwise().reverse();
}

/// Where that takes a part of the image, from 0 to 1.
inline Box turned(const Box& part) { return {1 - part.bottom, part.left, 1 - part.top, part.right}; }

/// The standard deviation of its pixels.
inline float deviation(const Image<float>& image) { return std::sqrt((image - image.mean()).square().mean()); }

/// The mean absolute difference of two images of one size.
double mean_difference(const Image<uint8_t>& a, const Image<uint8_t>& b);

}  // namespace saccade::image
