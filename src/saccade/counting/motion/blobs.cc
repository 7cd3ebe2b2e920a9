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
  if (noise_.size() == 0) noise_ = filled<float>(background.size);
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
  const Image<float> change = largest_difference(picture.rgb, background_);
  const Image<float> excess = change - (kLeastContrast + 2 * noise_);
  noise_ += slow * (change.min(kLeastContrast) - noise_);  // leaves and water raise their own threshold
  const Image<float> learning = (excess > 0).select(slow, filled(picture.size, quick));
  for (int c = 0; c < 3; ++c) {
    auto plane = background_.middleRows(c * picture.size.height, picture.size.height);
    plane += learning * (picture.plane(c) - plane);
  }
  return (excess > 0).cast<uint8_t>();
}

}  // namespace saccade::motion
