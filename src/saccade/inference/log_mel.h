#pragma once

#include <span>
#include <vector>

namespace saccade::inference {

inline constexpr int kMelBands = 80;
inline constexpr int kMelHop = 160;  ///< Samples from one frame to the next.

/// Whisper's input, [kMelBands, frames], for sound at 16 kHz. Silence makes up what the samples leave.
std::vector<float> log_mel(std::span<const float> samples, int frames);

}  // namespace saccade::inference
