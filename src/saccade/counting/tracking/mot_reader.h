#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "saccade/base/detection.h"

namespace saccade::tracking {

inline constexpr size_t kLargestMotFile = size_t{1} << 30U;

/// Detections by frame number, which starts at 1.
using MotDetections = std::map<int64_t, std::vector<Detection>>;

/// Reads MOTChallenge rows: frame, id, left, top, width, height, and optionally a score and more.
/// Errors name `origin` and the line.
MotDetections parse_mot(std::string_view text, const std::string& origin);

}  // namespace saccade::tracking
