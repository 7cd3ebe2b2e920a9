#pragma once

#include <cstdint>
#include <vector>

#include "saccade/media/demuxer.h"

namespace saccade::media {

struct ClockReading {
  int64_t byte = 0;
  Seconds stamp{};  ///< As the file has it.
};

/// Reads the clock of an MPEG transport or program stream at places all through it, and gives the readings before its
/// first jump. A jump that is small beside the time between two readings goes unnoticed.
std::vector<ClockReading> survey_clock(Demuxer& demuxer, int64_t file_bytes);

}  // namespace saccade::media
