#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace saccade::inference {

struct SampleRange {
  size_t begin = 0;
  size_t end = 0;
};

/// The part of a sound at 16 kHz that is worth a model's time: all but the silence, or the steady tone or hiss, at
/// either end. Nothing if that is all there is.
std::optional<SampleRange> possible_speech(std::span<const float> samples);

}  // namespace saccade::inference
