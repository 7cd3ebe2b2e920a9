#include "saccade/library/match/image.h"

namespace saccade::match {
namespace {

/// From the centre outward.
std::vector<float> gaussian_taps(double sigma) {
  constexpr double kSharp = 0.75;
  // A sampled Gaussian this narrow has too little variance.
  if (sigma < kSharp) return {static_cast<float>(1 - sigma * sigma), static_cast<float>(sigma * sigma / 2)};
  std::vector<float> taps(std::lround(2.8 * sigma) + 1);
  float sum = -1;
  for (size_t i = 0; i < taps.size(); ++i) sum += 2 * (taps[i] = std::exp(-0.5F * i * i / (sigma * sigma)));
  for (float& tap : taps) tap /= sum;
  return taps;
}

}  // namespace

Image image_of(const Picture& picture) {
  using Bytes = Eigen::Array<uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  return Eigen::Map<const Bytes>(picture.luma.data(), picture.size.height, picture.size.width).cast<float>();
}

Image blurred(const Image& image, double sigma_across, double sigma_down) {
  const std::vector<float> across = gaussian_taps(sigma_across), down = gaussian_taps(sigma_down);
  const Eigen::Index width = image.cols(), height = image.rows(), reach = std::ssize(across) - 1;
  Image result(height, width);
  Eigen::Array<float, 1, Eigen::Dynamic> padded(width + 2 * reach);
  for (Eigen::Index y = 0; y < height; ++y) {
    auto row = padded.segment(reach, width);
    row = down[0] * image.row(y);
    for (Eigen::Index k = 1; k < std::ssize(down); ++k)
      row += down[k] * (image.row(std::max<Eigen::Index>(y - k, 0)) + image.row(std::min(y + k, height - 1)));
    padded.head(reach) = row(0);
    padded.tail(reach) = row(width - 1);
    result.row(y) = across[0] * row;
    for (Eigen::Index k = 1; k <= reach; ++k)
      result.row(y) += across[k] * (padded.segment(reach - k, width) + padded.segment(reach + k, width));
  }
  return result;
}

}  // namespace saccade::match
