#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/context.h"
#include "saccade/counting/sampling/grid.h"
#include "saccade/inference/detector.h"
#include "saccade/media/video_reader.h"

namespace saccade::training {

inline constexpr Seconds kLongestRecording = 5min;

/// What a detector found in every frame of a video at every resolution. Any configuration can be replayed from it.
struct Recording {
  std::string name;
  Size frame;
  inference::Detector::Traits traits;
  /// The grid's, capped by the source, and two smaller ones that stand for a camera farther away.
  std::vector<int> sides;
  std::vector<Seconds> times;
  std::vector<std::vector<Detection>> found;  ///< For each time, for each side.

  Recording(std::string name, Size frame, const inference::Detector& detector, const sampling::Grid& grid);
  void add(const Frame& picture, inference::Detector& detector);

  [[nodiscard]] double frames_per_second() const { return (times.size() - 1) / times.back().count(); }
  /// In the nearest frame, at the nearest resolution.
  [[nodiscard]] const std::vector<Detection>& at(Seconds time, double side) const;
};

/// Records the start of a video, or takes that from the cache. `identity` names the video's file and the models;
/// if it is empty, nothing is cached. Throws on a stop.
Recording record(media::VideoReader& reader, inference::Detector& detector, const sampling::Grid& grid,
                 const std::string& identity, const Context& context = {});

}  // namespace saccade::training
