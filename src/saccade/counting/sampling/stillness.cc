#include "saccade/counting/sampling/stillness.h"

#include "saccade/image/components.h"

namespace saccade::sampling {
namespace {

// A walker hardly shows in a probe, and may be in view only between two hedges. A vehicle is faster, or stays longer.
constexpr Seconds kWalkerStep = 2s, kVehicleStep = 4s;
constexpr float kStillContrast = 0.045F;  // keyframes of a noisy camera differ by up to 0.04
constexpr float kColourWeight = 0.45F;    // codecs keep colour less faithfully than brightness
constexpr double kMostBorne = 0.04;       // of the picture; more could hide an object
constexpr double kGateClearance = 0.08;   // of the shorter side: there, any change may be a crossing
constexpr float kForgetting = 0.995F;     // at each keyframe: half in about five minutes
constexpr float kSafetyFactor = 1.5F;     // the next change of a place may be larger than the last

Image<float> change_between(const Image<float>& before, const motion::Thumbnail& now) {
  const auto shift = [&](int c) { return now.plane(c) - before.middleRows(c * now.size.height, now.size.height); };
  return (0.3F * shift(0) + 0.6F * shift(1) + 0.1F * shift(2))
      .abs()
      .max(kColourWeight * motion::largest_difference(now.rgb, before));
}

}  // namespace

ThumbnailJudge::ThumbnailJudge(const Region& region, const inference::ClassChoice& classes)
    : region_(region), keyframe_step_(classes.wants_only_vehicles() ? kVehicleStep : kWalkerStep) {}

void ThumbnailJudge::begin(const Frame& keyframe) {
  keyframe_ = motion::Thumbnail::of(keyframe, scaler_);
  if (borne_.size() == 0) borne_ = filled<float>(keyframe_.size);
  if (last_change_.size() > 0) bear_last_change();
}

bool ThumbnailJudge::is_still(const Frame& picture, bool keyframe) {
  motion::Thumbnail now = motion::Thumbnail::of(picture, scaler_);
  Image<float> before = keyframe_.rgb;
  if (keyframe) motion::match_exposure(before, now);
  const Image<float> change = change_between(before, now);
  const Box region = region_.surroundings().stretched(1.0 * now.size.width / now.frame.width,
                                                      1.0 * now.size.height / now.frame.height);
  const auto within = [&](auto&& image) {
    const auto left = static_cast<int>(region.left), top = static_cast<int>(region.top);
    return image.block(top, left, static_cast<int>(region.bottom) - top, static_cast<int>(region.right) - left);
  };
  const Image<float> excess = within(change) - within(borne_);
  const Image<bool> changed = excess > kStillContrast;
  const auto is_more_than_a_speck = [](const image::Component& patch) { return patch.pixels > 1; };
  if ((excess > 2 * kStillContrast).any() ||
      std::ranges::any_of(image::connected_components(changed.cast<uint8_t>(), 1), is_more_than_a_speck)) {
    last_change_ = filled<float>(now.size);
    within(last_change_) = changed.select(within(change), 0);
    return false;
  }
  if (keyframe) {
    keyframe_ = std::move(now);
    borne_ *= kForgetting;
  }
  return true;
}

void ThumbnailJudge::bear_last_change() {
  const auto [width, height] = keyframe_.size;
  const double pixel = 1.0 * keyframe_.frame.width / width;
  Image<float> borne = borne_;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (last_change_(y, x) == 0) continue;
      const double distance = region_.distance(Point{x + 0.5, y + 0.5} * pixel);
      if (region_.has_gates() && distance < kGateClearance * keyframe_.frame.shorter()) continue;
      const int top = std::max(y - 1, 0), left = std::max(x - 1, 0);
      auto around = borne.block(top, left, std::min(y + 2, height) - top, std::min(x + 2, width) - left);
      around = around.max(kSafetyFactor * last_change_(y, x));
    }
  }
  last_change_.resize(0, 0);
  if ((borne > kStillContrast / 2).count() <= kMostBorne * borne.size()) borne_ = borne;
}

}  // namespace saccade::sampling
