#pragma once

#include <string>
#include <vector>

#include "saccade/base/stop.h"

namespace saccade::media {

/// What a file holds besides its pictures.
struct Loudness {
  static constexpr int kRate = 10;

  int tracks = 0;  ///< Of sound and subtitles.
  /// The main sound's root mean square, from 0 to 1, kRate times a second. Empty if there is none.
  std::vector<float> levels;
};

/// Throws if the file cannot be opened or its sound cannot be decoded. A stop gives what was heard so far.
Loudness loudness_of(const std::string& file, const StopFlag* stop = nullptr);

}  // namespace saccade::media
