#include "saccade/image/colour.h"

#include <algorithm>
#include <cmath>

namespace saccade::image {
namespace {

using Transfer = ColourSpace::Transfer;

constexpr double kDisplayGamma = 2.4;  // BT.1886
constexpr double kDiffuseWhite = 203;  // cd/m2, BT.2408
constexpr double kHlgPeak = 1000;      // cd/m2, the reference display of BT.2100
constexpr double kHlgSystemGamma = 1.2;

/// A function of 0 to 1, tabulated.
class Curve {
 public:
  template <class Function>
  explicit Curve(Function function) {
    for (size_t i = 0; i <= kSteps; ++i) values_[i] = static_cast<float>(function(1.0 * i / kSteps));
  }
  float operator()(float x) const { return values_[std::lrint(std::clamp(x, 0.0F, 1.0F) * kSteps)]; }

 private:
  static constexpr size_t kSteps = 4095;
  std::array<float, kSteps + 1> values_{};
};

// The system gamma is applied to each channel, a common approximation of applying it to luminance.
double hlg_to_light(double signal) {
  const double scene =
      signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return std::pow(scene, kHlgSystemGamma) * kHlgPeak / kDiffuseWhite;
}

double pq_to_light(double signal) {
  const double root = std::pow(signal, 1 / 78.84375);
  const double share = std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
  return 10000 * share / kDiffuseWhite;
}

/// The factor that rolls highlights off toward 1 and leaves darker light alone.
float roll_off(float peak) {
  constexpr float kKnee = 0.7F;
  if (peak <= kKnee) return 1;
  const float excess = (peak - kKnee) / (1 - kKnee);
  return (kKnee + (1 - kKnee) * excess / (1 + excess)) / peak;
}

}  // namespace

ColourMix to_rgb(const ColourSpace& colour) {
  const auto step = static_cast<float>(1 << (colour.bit_depth - 8));
  const float luma_span = colour.full_range ? 256 * step - 1 : 219 * step;
  const float chroma_span = colour.full_range ? 256 * step - 1 : 224 * step;
  const float black = colour.full_range ? 0 : 16 * step;

  ColourMix mix;
  if (colour.matrix == ColourSpace::Matrix::kRgb) {
    for (size_t c = 0; c < 3; ++c) mix.matrix[c][c] = 1 / luma_span;
    mix.offset.fill(-black / luma_span);
    return mix;
  }
  auto [red, blue] = std::pair(0.299F, 0.114F);
  if (colour.matrix == ColourSpace::Matrix::kBt709) std::tie(red, blue) = std::pair(0.2126F, 0.0722F);
  if (colour.matrix == ColourSpace::Matrix::kBt2020) std::tie(red, blue) = std::pair(0.2627F, 0.0593F);
  const float green = 1 - red - blue;
  const std::array from_cb{0.0F, -2 * blue * (1 - blue) / green, 2 * (1 - blue)};
  const std::array from_cr{2 * (1 - red), -2 * red * (1 - red) / green, 0.0F};
  for (size_t c = 0; c < 3; ++c) {
    mix.matrix[c] = {1 / luma_span, from_cb[c] / chroma_span, from_cr[c] / chroma_span};
    mix.offset[c] = -black / luma_span - (from_cb[c] + from_cr[c]) * 128 * step / chroma_span;
  }
  return mix;
}

void tone_map(const ColourSpace& colour, OutputRows rows, size_t count) {
  static const Curve kStandard([](double signal) { return std::pow(signal, kDisplayGamma); });
  static const Curve kHlg(hlg_to_light);
  static const Curve kPq(pq_to_light);
  // Steep near black, so tabulated over the square root.
  static const Curve kEncode([](double root) { return std::pow(root * root, 1 / kDisplayGamma); });

  const Curve& to_light = colour.transfer == Transfer::kHlg ? kHlg : colour.transfer == Transfer::kPq ? kPq : kStandard;
  for (size_t x = 0; x < count; ++x) {
    std::array light{to_light(rows[0][x]), to_light(rows[1][x]), to_light(rows[2][x])};
    const auto [r, g, b] = light;
    if (colour.wide_gamut) {  // BT.2407
      light = {1.6605F * r - 0.5876F * g - 0.0728F * b, -0.1246F * r + 1.1329F * g - 0.0083F * b,
               -0.0182F * r - 0.1006F * g + 1.1187F * b};
    }
    const float gain = colour.transfer == Transfer::kStandard ? 1 : roll_off(std::ranges::max(light));
    for (size_t c = 0; c < 3; ++c) rows[c][x] = kEncode(std::sqrt(std::max(light[c] * gain, 0.0F)));
  }
}

}  // namespace saccade::image
