#include "saccade/inference/speech_gate.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace saccade::inference {
namespace {

constexpr size_t kLevelSamples = 1600;

/// The level of each tenth of a second. Leaky differences take out rumble, which swings as speech does.
std::vector<float> speech_levels(std::span<const float> samples) {
  constexpr float kLeak = 0.9F;  // cuts below about 270 Hz
  std::vector<float> levels;
  float before = samples.empty() ? 0 : samples[0], passed = 0;
  for (size_t at = 0; at + kLevelSamples <= samples.size(); at += kLevelSamples) {
    double energy = 0;
    for (const float sample : samples.subspan(at, kLevelSamples)) {
      constexpr float kNoDenormals = 1e-12F;
      passed = kLeak * passed + (sample - before) + kNoDenormals;
      before = sample;
      energy += passed * passed;
    }
    levels.push_back(static_cast<float>(std::sqrt(energy / kLevelSamples)));
  }
  return levels;
}

}  // namespace

std::optional<SampleRange> possible_speech(std::span<const float> samples) {
  constexpr float kSilence = 0.0005F;  // 66 dB below full scale
  constexpr float kLeastSwing = 1.25F;
  constexpr size_t kLeadIn = 3, kLeadOut = 4;  // for soft consonants
  const std::vector<float> levels = speech_levels(samples);
  if (levels.empty()) return std::nullopt;
  std::vector<float> sorted = levels;
  std::ranges::sort(sorted);
  const float least = std::max(kSilence, kLeastSwing * sorted[sorted.size() / 10]);
  const auto stands_out = [&](float level) { return level > least; };

  const size_t first = std::ranges::find_if(levels, stands_out) - levels.begin();
  if (first == levels.size()) return std::nullopt;
  const size_t end = levels.rend() - std::find_if(levels.rbegin(), levels.rend(), stands_out);
  return SampleRange{(first - std::min(first, kLeadIn)) * kLevelSamples,
                     std::min((end + kLeadOut) * kLevelSamples, samples.size())};
}

}  // namespace saccade::inference
