#include "saccade/counting/motion/blobs.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace saccade::motion {
namespace {

constexpr float kLeastContrast = 0.09F;
constexpr size_t kLeastArea = 14;   // thumbnail pixels
constexpr double kLeastFill = 0.3;  // of its box
// How long the background takes to follow a still pixel, and one under a blob.
constexpr Seconds kQuickLearning = 1s;
constexpr Seconds kSlowLearning = 6s;

}  // namespace

void BlobFinder::set_background(const Thumbnail& background) {
  background_ = background.rgb;
  noise_.resize(background.size.area());
}

std::vector<Detection> BlobFinder::find(const Thumbnail& picture) {
  if (background_.size() == 0) set_background(picture);
  match_exposure(background_, picture);
  Image<uint8_t> foreground = mark_foreground(picture, picture.time - std::exchange(time_, picture.time));
  if (foreground.count() > foreground.size() / 2) {  // a cut, or the camera moved
    background_ = picture.rgb;
    return {};
  }
  std::vector<Detection> blobs;
  for (const Thumbnail::Patch& patch : picture.patches(std::move(foreground))) {
    if (patch.pixels >= kLeastArea && patch.fill > kLeastFill) blobs.push_back({.box = patch.box});
  }
  return blobs;
}

Image<uint8_t> BlobFinder::mark_foreground(const Thumbnail& picture, Seconds step) {
  const auto quick = static_cast<float>(1 - std::exp(-step / kQuickLearning));
  const auto slow = static_cast<float>(1 - std::exp(-step / kSlowLearning));
  const size_t area = picture.size.area();
  Image<uint8_t> foreground(picture.size.height, picture.size.width);
  for (size_t i = 0; i < area; ++i) {
    float change = 0;
    for (size_t at = i; at < 3 * area; at += area)
      change = std::max(change, std::abs(picture.rgb(at) - background_(at)));
    const bool moving = change > kLeastContrast + 2 * noise_[i];
    foreground(i) = moving ? 1 : 0;
    noise_[i] += slow * (std::min(change, kLeastContrast) - noise_[i]);  // leaves and water raise their own threshold
    for (size_t at = i; at < 3 * area; at += area)
      background_(at) += (moving ? slow : quick) * (picture.rgb(at) - background_(at));
  }
  return foreground;
}

}  // namespace saccade::motion
