#include "saccade/counting/motion/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "saccade/image/components.h"

namespace saccade::motion {
namespace {

constexpr double kThumbnailPixels = 128 * 72;

}  // namespace

Thumbnail Thumbnail::of(const Frame& frame, image::FrameScaler& scaler) {
  const Size size = scaled(frame.size, std::min(1.0, std::sqrt(kThumbnailPixels / frame.size.area())));
  const size_t area = size.area();
  Image<float> rgb(3 * size.height, size.width);
  scaler.scale(image::thinned(frame, size), Box::of(frame.size),
               {size, {rgb.data(), &rgb(area), &rgb(2 * area)}, static_cast<size_t>(size.width)});
  return {frame.size, size, frame.time, std::move(rgb)};
}

Thumbnail Thumbnail::steadied(Point camera_sway) const {
  Thumbnail result = *this;
  if (camera_sway == Point()) return result;
  result.sway = camera_sway;
  const auto shift_rows = [](auto&& image, double by) {
    const auto source = image.eval();
    const auto whole = static_cast<Eigen::Index>(std::floor(by));
    const auto part = static_cast<float>(by - std::floor(by));
    const auto row = [&](Eigen::Index y) {
      return source.row(std::clamp<Eigen::Index>(y + whole, 0, source.rows() - 1));
    };
    for (Eigen::Index y = 0; y < source.rows(); ++y) image.row(y) = (1 - part) * row(y) + part * row(y + 1);
  };
  for (int c = 0; c < 3; ++c)
    shift_rows(result.rgb.middleRows(c * size.height, size.height), camera_sway.y * size.height / frame.height);
  shift_rows(result.rgb.transpose(), camera_sway.x * size.width / frame.width);
  return result;
}

std::vector<Thumbnail::Patch> Thumbnail::patches(Image<uint8_t> mask) const {
  constexpr int kJoiningReach = 2;
  const double across = 1.0 * frame.width / size.width;
  const double down = 1.0 * frame.height / size.height;
  std::vector<Patch> found;
  for (const image::Component& component : image::connected_components(std::move(mask), kJoiningReach)) {
    const Box box = component.box.stretched(across, down).moved(sway);
    found.push_back({box, component.pixels, component.pixels * across * down / box.area()});
  }
  return found;
}

Image<float> largest_difference(const Image<float>& one, const Image<float>& other) {
  const Eigen::Index height = one.rows() / 3;
  const auto plane = [&](int c) {
    return (one.middleRows(c * height, height) - other.middleRows(c * height, height)).abs();
  };
  return plane(0).max(plane(1)).max(plane(2));
}

// Most pixels are background, so their median ratio is the change.
std::array<float, 3> exposure_change(const Image<float>& older, const Thumbnail& newer, float black) {
  constexpr size_t kSampleStep = 37;
  const size_t area = newer.size.area();
  std::array<float, 3> change{};
  std::vector<float> ratios;
  for (size_t c = 0; c < 3; ++c) {
    ratios.clear();
    for (size_t i = c * area; i < (c + 1) * area; i += kSampleStep)
      ratios.push_back((newer.rgb(i) + black) / (older(i) + black));
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    change[c] = *median;
  }
  return change;
}

void match_exposure(Image<float>& older, const Thumbnail& newer) {
  constexpr float kBlack = 0.05F;
  const std::array<float, 3> change = exposure_change(older, newer, kBlack);
  for (int c = 0; c < 3; ++c) {
    auto plane = older.middleRows(c * newer.size.height, newer.size.height);
    plane = ((plane + kBlack) * change[c] - kBlack).max(0).min(1);
  }
}

}  // namespace saccade::motion
