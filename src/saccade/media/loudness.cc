#include "saccade/media/loudness.h"

#include <cmath>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/media/sound_reader.h"

namespace saccade::media {

std::vector<float> loudness_of(const std::string& file, Seconds longest) {
  constexpr int kSampleRate = 8000;
  constexpr size_t kSamples = kSampleRate / kLoudnessRate;
  SoundReader reader(file, kSampleRate, SoundReader::Timing::kAsStored);
  std::vector<float> levels;
  if (!reader.has_sound()) return levels;
  while (std::ssize(levels) < longest.count() * kLoudnessRate) {
    const std::vector<float> samples = reader.read(kSamples);
    if (samples.size() < kSamples) break;
    const float energy = std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0F);
    levels.push_back(std::sqrt(energy / kSamples));
  }
  if (levels.empty()) throw Error("{}: its sound cannot be decoded", file);
  return levels;
}

}  // namespace saccade::media
