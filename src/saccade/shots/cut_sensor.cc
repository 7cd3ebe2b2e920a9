#include "saccade/shots/cut_sensor.h"

#include <algorithm>

namespace saccade::shots {
namespace {

Sketch sample_sketch(std::span<const float> rgb, Size size) {
  std::array<uint32_t, Sketch::kArea> pixels{};
  for (size_t c = 0; c < 3; ++c) {
    for (int y = 0; y < Sketch::kHeight; ++y) {
      const float* row = &rgb[c * size.area() + static_cast<size_t>(y * size.height / Sketch::kHeight) * size.width];
      for (int x = 0; x < Sketch::kWidth; ++x) {
        uint32_t& pixel = pixels[y * Sketch::kWidth + x];
        pixel = pixel << 8U | static_cast<uint32_t>(255 * row[x * size.width / Sketch::kWidth]);
      }
    }
  }
  return Sketch::of(pixels);
}

}  // namespace

bool CutSensor::is_cut(std::span<const float> rgb, Size size) { return is_cut(sample_sketch(rgb, size)); }

bool CutSensor::is_cut(const Sketch& now) {
  if (now.blank()) return false;
  const float step = change(latest_.value_or(now), now);
  const bool cut = latest_ && step > 2 * unrest_ + 0.2F * (now.contrast + latest_->contrast) &&
                   standing_share(*latest_, now) < 0.15F && mismatch(*latest_, now) > 0.45F;
  unrest_ = std::max(step, 0.7F * unrest_);
  latest_ = now;
  return cut;
}

}  // namespace saccade::shots
