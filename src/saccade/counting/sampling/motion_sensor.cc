#include "saccade/counting/sampling/motion_sensor.h"

#include <algorithm>
#include <cmath>

namespace saccade::sampling {
namespace {

constexpr float kLeastContrast = 0.06F;
constexpr size_t kLeastPixels = 3;
constexpr Seconds kNoiseMemory = 8s;

}  // namespace

bool ThumbnailSensor::preview(const Frame& frame) {
  if (!options_.background) return false;
  const bool goes_on = background_.preview(frame, motion::Thumbnail::of(frame, scaler_));
  blobs_.set_background(background_.thumbnail());
  return goes_on;
}

SensorReading ThumbnailSensor::read(const Frame& frame) {
  SensorReading reading{motion::Thumbnail::of(frame, scaler_)};
  reading.cut = cuts_.is_cut(pixels_of(reading.thumbnail.rgb), reading.thumbnail.size);
  if (options_.background) {
    auto [background, sway] = background_.read(frame, reading.thumbnail, reading.cut);
    reading.background = std::move(background);
    reading.sway = sway;
  }
  reading.steady = reading.thumbnail.steadied(reading.sway);
  if (options_.blobs) reading.blobs = blobs_.find(reading.steady);
  return reading;
}

void ThumbnailSensor::make_current(const SensorReading& reading) {
  if (!options_.changes) return;
  const motion::Thumbnail& picture = reading.steady;
  const auto learning = static_cast<float>(1 - std::exp((current_.time - picture.time) / kNoiseMemory));
  current_ = picture;
  if (reference_.size() == 0) set_reference();
  if (noise_.size() == 0) noise_ = filled<float>(picture.size);
  Image<float> before = reference_;
  motion::match_exposure(before, picture);
  const Image<float> change = motion::largest_difference(picture.rgb, before);
  changed_ = (change > kLeastContrast + 2 * noise_).cast<uint8_t>();
  noise_ += learning * (change.min(kLeastContrast) - noise_);  // leaves and water raise their own threshold
}

std::vector<Box> ThumbnailSensor::changes(const Box& region, std::span<const Box> known) const {
  const Size size = current_.size;
  Image<uint8_t> mask = filled<uint8_t>(size);
  const auto for_rows = [&](const Box& box, const auto& act) {
    const Box part =
        intersection(box.moved(current_.sway * -1)
                         .stretched(1.0 * size.width / current_.frame.width, 1.0 * size.height / current_.frame.height),
                     Box::of(size));
    if (part.empty()) return;
    const auto left = static_cast<ptrdiff_t>(part.left);
    for (auto y = static_cast<ptrdiff_t>(part.top); y < part.bottom; ++y)
      act(y * size.width + left, static_cast<ptrdiff_t>(std::ceil(part.right)) - left);
  };
  for_rows(region,
           [&](ptrdiff_t start, ptrdiff_t count) { std::copy_n(changed_.data() + start, count, mask.data() + start); });
  for (const Box& box : known)
    for_rows(box, [&](ptrdiff_t start, ptrdiff_t count) { std::fill_n(mask.data() + start, count, 0); });
  std::vector<Box> found;
  for (const motion::Thumbnail::Patch& patch : current_.patches(std::move(mask))) {
    if (patch.pixels >= kLeastPixels) found.push_back(patch.box);
  }
  return found;
}

}  // namespace saccade::sampling
