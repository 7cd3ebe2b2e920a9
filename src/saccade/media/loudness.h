#pragma once

#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::media {

/// Levels of sound a second.
inline constexpr int kLoudnessRate = 10;

/// The root mean square of a file's main sound, from 0 to 1, up to `longest`. Empty if it has no sound.
/// Throws if the file cannot be opened or its sound cannot be decoded.
std::vector<float> loudness_of(const std::string& file, Seconds longest);

}  // namespace saccade::media
