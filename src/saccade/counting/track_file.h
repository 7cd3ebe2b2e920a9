#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/geometry.h"
#include "saccade/base/stop.h"

namespace saccade::counting {

struct TrackOptions {
  double frames_per_second = 0;
  Size frame;
  std::optional<double> confidence;  ///< The least score that may start a track. None: chosen from the scores.
  Path mot;                          ///< Empty for none.
  const StopFlag* stop = nullptr;
};

struct TrackResult {
  int64_t tracks = 0;
  int64_t frames = 0;
  int64_t detections = 0;
  double confidence = 0;
  std::vector<std::string> warnings;
};

/// Runs the tracker over a file of MOTChallenge detections.
TrackResult track_file(const Path& detections, const TrackOptions& options);

}  // namespace saccade::counting
