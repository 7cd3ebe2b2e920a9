#include "saccade/library/match/picture.h"

#include <array>
#include <numeric>

#include "saccade/library/match/image.h"

namespace saccade::match {
namespace {

template <class Pixel>
std::vector<Pixel> quarter_turn(const std::vector<Pixel>& pixels, Size size) {
  std::vector<Pixel> result(pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i)
    result[i % size.width * size.height + (size.height - 1 - i / size.width)] = pixels[i];
  return result;
}

}  // namespace

Picture Picture::of(std::span<const uint32_t> pixels, Size size, bool keep_colour) {
  Picture picture{size, std::vector<uint8_t>(pixels.size())};
  std::ranges::transform(pixels, picture.luma.begin(), [](uint32_t pixel) {
    return (77 * (pixel >> 16U & 255U) + 150 * (pixel >> 8U & 255U) + 29 * (pixel & 255U) + 128) >> 8U;
  });
  if (keep_colour) picture.colour.assign(pixels.begin(), pixels.end());
  return picture;
}

Picture Picture::turned() const {
  return {{size.height, size.width}, quarter_turn(luma, size), quarter_turn(colour, size)};
}

Picture Picture::resampled(Size wanted, const Box& region, uint8_t outside) const {
  const Point step{region.width() * size.width / wanted.width, region.height() * size.height / wanted.height};
  const auto sigma = [](double pixels) { return std::sqrt(std::max(0.0, pixels * pixels - 2) / 6); };
  const Image smooth = blurred(image_of(*this), sigma(step.x), sigma(step.y));
  Picture result{wanted, std::vector<uint8_t>(wanted.area(), outside)};
  for (int y = 0; y < wanted.height; ++y) {
    for (int x = 0; x < wanted.width; ++x) {
      const Point at{region.left * size.width + (x + 0.5) * step.x, region.top * size.height + (y + 0.5) * step.y};
      if (Box::of(size).contains(at))
        result.luma[y * wanted.width + x] = std::lrint(sample(smooth, at.x - 0.5, at.y - 0.5));
    }
  }
  return result;
}

double Picture::entropy() const {
  std::array<int, 256> counts{};
  for (size_t i = size.width + 1; i < luma.size(); ++i)
    ++counts[(std::abs(luma[i] - luma[i - 1]) + std::abs(luma[i] - luma[i - size.width])) / 3];
  const double total = std::reduce(counts.begin(), counts.end());
  double bits = 0;
  for (const int count : counts) bits -= count > 0 ? count / total * std::log2(count / total) : 0;
  return bits;
}

bool has_colours(std::span<const uint32_t> pixels) {
  constexpr float kNoticeable = 5, kLeastShare = 0.25F;
  // Under a tint, such as sepia, all pixels of one brightness have one colour.
  const auto band = [](uint32_t pixel) { return pixel >> 11U & 31U; };
  const auto colour = [](uint32_t pixel) -> Eigen::Array2f {
    return Eigen::Array2f(pixel >> 16U & 255U, pixel & 255U) - static_cast<float>(pixel >> 8U & 255U);
  };
  Eigen::Array<float, 2, 32> sums = Eigen::Array<float, 2, 32>::Zero();
  std::array<float, 32> counts{};
  for (const uint32_t pixel : pixels) {
    sums.col(band(pixel)) += colour(pixel);
    ++counts[band(pixel)];
  }
  const auto stands_out = [&](uint32_t pixel) {
    return ((colour(pixel) - sums.col(band(pixel)) / counts[band(pixel)]).abs() > kNoticeable).any();
  };
  return std::ranges::count_if(pixels, stands_out) > kLeastShare * pixels.size();
}

double distance(const Picture& a, const Picture& b) {
  int sum = 0;
  for (size_t i = 0; i < a.luma.size(); ++i) sum += std::abs(a.luma[i] - b.luma[i]);
  return 1.0 * sum / a.luma.size();
}

}  // namespace saccade::match
