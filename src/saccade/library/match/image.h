#pragma once

#include <Eigen/Core>

#include "saccade/library/match/picture.h"

namespace saccade::match {

/// Grey levels to compute with, by row and column.
using Image = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Image image_of(const Picture& picture);

/// By a Gaussian, with the edges repeated outward.
Image blurred(const Image& image, double sigma_across, double sigma_down);
inline Image blurred(const Image& image, double sigma) { return blurred(image, sigma, sigma); }

/// Bilinear, with pixels' centres at whole numbers and the edges repeated outward.
inline float sample(const Image& image, float x, float y) {
  x = std::clamp<float>(x, 0, image.cols() - 1);
  y = std::clamp<float>(y, 0, image.rows() - 1);
  const auto left = static_cast<Eigen::Index>(x), top = static_cast<Eigen::Index>(y);
  const Eigen::Index right = std::min(left + 1, image.cols() - 1), bottom = std::min(top + 1, image.rows() - 1);
  const float above = image(top, left) + (x - left) * (image(top, right) - image(top, left));
  const float below = image(bottom, left) + (x - left) * (image(bottom, right) - image(bottom, left));
  return above + (y - top) * (below - above);
}

inline float deviation(const Image& image) { return std::sqrt((image - image.mean()).square().mean()); }

}  // namespace saccade::match
