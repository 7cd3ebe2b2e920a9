#include "saccade/counting/events/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::events {
namespace {

constexpr double kThumbnailPixels = 128 * 72;

}  // namespace

Thumbnail Thumbnail::of(const Frame& frame, image::FrameScaler& scaler) {
  const Size size = scaled(frame.size, std::min(1.0, std::sqrt(kThumbnailPixels / frame.size.area())));
  const size_t area = size.area();
  std::vector<float> rgb(3 * area);
  scaler.scale(image::thinned(frame, size), Box::of(frame.size),
               {size, {rgb.data(), &rgb[area], &rgb[2 * area]}, static_cast<size_t>(size.width)});
  return {frame.size, size, frame.time, std::move(rgb)};
}

std::vector<Thumbnail::Patch> Thumbnail::patches(std::vector<uint8_t> mask) const {
  constexpr int kReach = 2;
  const auto take = [&](int x, int y) { return std::exchange(mask[y * size.width + x], 0) != 0; };
  const double across = 1.0 * frame.width / size.width;
  const double down = 1.0 * frame.height / size.height;
  std::vector<Patch> found;
  std::vector<std::pair<int, int>> members;
  for (auto seed = mask.begin(); (seed = std::find(seed, mask.end(), 1)) != mask.end();) {
    *seed = 0;
    const auto index = static_cast<int>(seed - mask.begin());
    members.assign(1, {index % size.width, index / size.width});
    Box box{HUGE_VAL, HUGE_VAL, 0, 0};
    for (size_t next = 0; next < members.size(); ++next) {
      const auto [x, y] = members[next];
      box = hull(box, {x * across, y * down, (x + 1) * across, (y + 1) * down});
      for (int v = std::max(y - kReach, 0); v <= std::min(y + kReach, size.height - 1); ++v) {
        for (int u = std::max(x - kReach, 0); u <= std::min(x + kReach, size.width - 1); ++u) {
          if (take(u, v)) members.emplace_back(u, v);
        }
      }
    }
    found.push_back({box, members.size(), members.size() * across * down / box.area()});
  }
  return found;
}

// Most pixels are background, so their median ratio is the change.
void match_exposure(std::vector<float>& older, const Thumbnail& newer) {
  constexpr size_t kSampleStep = 13;
  constexpr float kBlack = 0.05F;
  const size_t area = newer.size.area();
  std::vector<float> ratios;
  for (size_t start = 0; start < older.size(); start += area) {
    ratios.clear();
    for (size_t i = start; i < start + area; i += kSampleStep)
      ratios.push_back((newer.rgb[i] + kBlack) / (older[i] + kBlack));
    const auto median = ratios.begin() + std::ssize(ratios) / 2;
    std::ranges::nth_element(ratios, median);
    const float ratio = *median;
    for (size_t i = start; i < start + area; ++i)
      older[i] = std::min(std::max((older[i] + kBlack) * ratio - kBlack, 0.0F), 1.0F);
  }
}

}  // namespace saccade::events
