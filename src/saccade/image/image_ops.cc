#include "saccade/image/image_ops.h"

#include "saccade/image/frame_scaler.h"

namespace saccade::image {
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

Image<uint32_t> rendered(const Frame& frame, Size size, const std::optional<Box>& region) {
  Image<uint32_t> colour(size.height, size.width);
  FrameScaler().render(frame, size, pixels_of(colour), region);
  return colour;
}

Image<uint8_t> luma_of(const Image<uint32_t>& colour) {
  return colour.unaryExpr([](uint32_t pixel) -> uint8_t {
    return (77 * (pixel >> 16U & 255U) + 150 * (pixel >> 8U & 255U) + 29 * (pixel & 255U) + 128) >> 8U;
  });
}

Image<float> blurred(const Image<float>& image, double sigma_across, double sigma_down) {
  const std::vector<float> across = gaussian_taps(sigma_across), down = gaussian_taps(sigma_down);
  const Eigen::Index width = image.cols(), height = image.rows(), reach = std::ssize(across) - 1;
  Image<float> result(height, width);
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

Image<uint8_t> resampled(const Image<uint8_t>& image, Size wanted, const Box& region, uint8_t outside) {
  const Size size = size_of(image);
  const Point step{region.width() * size.width / wanted.width, region.height() * size.height / wanted.height};
  const auto sigma = [](double pixels) { return std::sqrt(std::max(0.0, pixels * pixels - 2) / 6); };
  const Image<float> smooth = blurred(image.cast<float>(), sigma(step.x), sigma(step.y));
  Image<uint8_t> result = filled(wanted, outside);
  for (int y = 0; y < wanted.height; ++y) {
    for (int x = 0; x < wanted.width; ++x) {
      const Point at{region.left * size.width + (x + 0.5) * step.x, region.top * size.height + (y + 0.5) * step.y};
      if (Box::of(size).contains(at)) result(y, x) = std::lrint(sample(smooth, at.x - 0.5, at.y - 0.5));
    }
  }
  return result;
}

double mean_difference(const Image<uint8_t>& a, const Image<uint8_t>& b) {
  int sum = 0;
  for (Eigen::Index i = 0; i < a.size(); ++i) sum += std::abs(a(i) - b(i));
  return 1.0 * sum / a.size();
}

}  // namespace saccade::image
