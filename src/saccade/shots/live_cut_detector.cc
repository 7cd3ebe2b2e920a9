#include "saccade/shots/live_cut_detector.h"

#include <algorithm>

namespace saccade::shots {
namespace {

// A cut's change is over the recent peak, times a ratio, plus a share of the two frames' contrasts.
constexpr float kMinPeakRatio = 2, kMinChangePerContrast = 0.2F;
constexpr float kPeakDecay = 0.7F;  // from frame to frame
// Stricter than CutOptions, since a flash cannot be seen to pass.
constexpr float kMaxStaticShare = 0.15F, kMinMismatch = 0.45F;

FrameSignature sampled_signature(std::span<const float> rgb, Size size) {
  std::array<uint32_t, FrameSignature::kArea> pixels{};
  for (size_t c = 0; c < 3; ++c) {
    for (int y = 0; y < FrameSignature::kHeight; ++y) {
      const float* row =
          &rgb[c * size.area() + static_cast<size_t>(y * size.height / FrameSignature::kHeight) * size.width];
      for (int x = 0; x < FrameSignature::kWidth; ++x) {
        uint32_t& pixel = pixels[y * FrameSignature::kWidth + x];
        pixel = pixel << 8U | static_cast<uint32_t>(255 * row[x * size.width / FrameSignature::kWidth]);
      }
    }
  }
  return FrameSignature::of(pixels);
}

}  // namespace

bool LiveCutDetector::is_cut(std::span<const float> rgb, Size size) { return is_cut(sampled_signature(rgb, size)); }

bool LiveCutDetector::is_cut(const FrameSignature& now) {
  if (now.blank()) return false;
  const float step = change(latest_.value_or(now), now);
  const bool cut = latest_ &&
                   step > kMinPeakRatio * recent_peak_ + kMinChangePerContrast * (now.contrast + latest_->contrast) &&
                   static_share(*latest_, now) < kMaxStaticShare && mismatch(*latest_, now) > kMinMismatch;
  recent_peak_ = std::max(step, kPeakDecay * recent_peak_);
  latest_ = now;
  return cut;
}

}  // namespace saccade::shots
