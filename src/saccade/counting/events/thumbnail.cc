#include "saccade/counting/events/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "saccade/image/components.h"

namespace saccade::events {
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

std::vector<Thumbnail::Patch> Thumbnail::patches(Image<uint8_t> mask) const {
  constexpr int kReach = 2;
  const double across = 1.0 * frame.width / size.width;
  const double down = 1.0 * frame.height / size.height;
  std::vector<Patch> found;
  for (const image::Component& component : image::connected_components(std::move(mask), kReach)) {
    const Box box = component.box.stretched(across, down);
    found.push_back({box, component.pixels, component.pixels * across * down / box.area()});
  }
  return found;
}

// Most pixels are background, so their median ratio is the change.
void match_exposure(Image<float>& older, const Thumbnail& newer) {
  constexpr size_t kSampleStep = 13;
  constexpr float kBlack = 0.05F;
  const size_t area = newer.size.area();
  std::vector<float> ratios;
  for (size_t start = 0; start < 3 * area; start += area) {
    ratios.clear();
    for (size_t i = start; i < start + area; i += kSampleStep)
      ratios.push_back((newer.rgb(i) + kBlack) / (older(i) + kBlack));
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    const float ratio = *median;
    for (size_t i = start; i < start + area; ++i)
      older(i) = std::min(std::max((older(i) + kBlack) * ratio - kBlack, 0.0F), 1.0F);
  }
}

}  // namespace saccade::events
