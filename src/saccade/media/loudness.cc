#include "saccade/media/loudness.h"

#include <cmath>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/media/sound_reader.h"

namespace saccade::media {

Loudness loudness_of(const std::string& file, const StopFlag* stop) {
  constexpr int kSampleRate = 8000;
  constexpr size_t kSamples = kSampleRate / Loudness::kRate;
  SoundReader reader(file, kSampleRate, SoundReader::Timing::kAsStored);
  Loudness loudness{.tracks = reader.tracks()};
  if (!reader.has_sound()) return loudness;
  while (stop == nullptr || !stop->requested()) {
    const std::vector<float> samples = reader.read(kSamples);
    if (samples.size() < kSamples) break;
    const float energy = std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0F);
    loudness.levels.push_back(std::sqrt(energy / kSamples));
  }
  if (loudness.levels.empty()) throw Error("{}: its sound cannot be decoded", file);
  return loudness;
}

}  // namespace saccade::media
