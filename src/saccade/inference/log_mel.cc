#include "saccade/inference/log_mel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>

namespace saccade::inference {
namespace {

constexpr int kFourierLength = 400;
constexpr double kHertzPerBin = 16000.0 / kFourierLength;

struct MelFilter {
  int first_bin = 0;
  std::vector<float> weights;
};

/// Triangles of equal area up to 8 kHz on Slaney's scale, which is linear up to 1 kHz and logarithmic above.
std::vector<MelFilter> mel_filters() {
  constexpr double kKneeMels = 15, kKneeHertz = 1000;
  const double log_step = std::log(6.4) / 27;
  const double highest = kKneeMels + std::log(8000 / kKneeHertz) / log_step;
  const auto corner = [&](int index) {
    const double mels = highest * index / (kMelBands + 1);
    return kKneeHertz * (mels < kKneeMels ? mels / kKneeMels : std::exp((mels - kKneeMels) * log_step));
  };
  std::vector<MelFilter> filters(kMelBands);
  for (int band = 0; band < kMelBands; ++band) {
    const double low = corner(band), peak = corner(band + 1), high = corner(band + 2);
    MelFilter& filter = filters[band];
    filter.first_bin = static_cast<int>(std::ceil(low / kHertzPerBin));
    for (int bin = filter.first_bin; bin * kHertzPerBin < high; ++bin) {
      const double hertz = bin * kHertzPerBin;
      filter.weights.push_back(std::min((hertz - low) / (peak - low), (high - hertz) / (high - peak)) * 2 /
                               (high - low));
    }
  }
  return filters;
}

}  // namespace

std::vector<float> log_mel(std::span<const float> samples, int frames) {
  constexpr float kLeastPower = 1e-10F;
  constexpr float kDecades = 8;  // that are kept below the loudest
  const std::vector<MelFilter> filters = mel_filters();
  std::array<float, kFourierLength> hann{}, piece{};
  for (int i = 0; i < kFourierLength; ++i) hann[i] = std::pow(std::sin(std::numbers::pi * i / kFourierLength), 2);

  Eigen::FFT<float> fourier;
  fourier.SetFlag(Eigen::FFT<float>::HalfSpectrum);
  std::vector<std::complex<float>> spectrum(kFourierLength);
  std::vector<float> levels(size_t{kMelBands} * frames, std::log10(kLeastPower));
  for (int frame = 0; frame < frames; ++frame) {
    const int start = frame * kMelHop - kFourierLength / 2;
    if (start >= std::ssize(samples)) break;
    for (int i = 0; i < kFourierLength; ++i) {
      const size_t at = std::abs(start + i);  // mirrored before the first
      piece[i] = at < samples.size() ? hann[i] * samples[at] : 0;
    }
    fourier.fwd(spectrum.data(), piece.data(), kFourierLength);
    for (int band = 0; band < kMelBands; ++band) {
      float power = 0;
      int bin = filters[band].first_bin;
      for (const float weight : filters[band].weights) power += weight * std::norm(spectrum[bin++]);
      levels[band * frames + frame] = std::log10(std::max(power, kLeastPower));
    }
  }
  const float least = std::ranges::max(levels) - kDecades;
  for (float& level : levels) level = std::max(level, least) / 4 + 1;
  return levels;
}

}  // namespace saccade::inference
