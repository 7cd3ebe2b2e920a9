#pragma once

#include <random>
#include <vector>

#include "saccade/counting/sampling/stream_spec.h"
#include "saccade/counting/training/recording.h"

namespace saccade::training {

struct Crossing {
  Seconds time{};
  bool forward = false;
  bool disputed = false;  ///< It may or may not have happened, so counting it is neither right nor wrong.
};

/// A line, and what truly crosses it.
struct LabelledLine {
  events::Line line;
  std::vector<Crossing> crossings;
};

/// A stretch of a recording, played at some pace and seen from some distance.
struct Episode {
  const Recording* recording = nullptr;
  sampling::StreamSpec stream;
  double scale = 1;                   ///< The scene is shrunk toward the middle of the frame's bottom edge.
  std::vector<Seconds> source_times;  ///< For each frame.
  std::vector<Crossing> truth;
  std::vector<TimeSpan> seams;  ///< Around where the stretch starts over. Nothing is judged there.
  double pace = 1;              ///< The slowest.

  [[nodiscard]] Seconds time_of(size_t frame) const { return Seconds(frame / stream.frames_per_second); }
  [[nodiscard]] Point placed(Point source) const;
  /// What the detector would find in the whole of a frame.
  [[nodiscard]] std::vector<Detection> detections(size_t frame, double shorter_side) const;
};

/// The recording as it was, with these lines.
Episode as_recorded(const Recording& recording, sampling::Task task, const std::vector<events::Line>& lines);

/// What episodes are drawn from.
struct EpisodeSource {
  const Recording* recording = nullptr;
  TimeSpan span;
  std::vector<LabelledLine> lines;  ///< None for poses.
};

/// Varies the start, direction, scale and pace, which may rise or fall.
Episode draw_episode(const EpisodeSource& footage, Seconds length, std::mt19937& random);

}  // namespace saccade::training
