#pragma once

#include <optional>

#include "saccade/media/video_reader.h"
#include "saccade/shots/transition.h"

namespace saccade::shots {

struct Shot {
  TimeSpan span;
  int64_t start_frame = 0;
  int64_t end_frame = 0;  ///< One past its last.
  int64_t keyframe = 0;
  Seconds keyframe_time{};
  std::optional<Transition> transition;  ///< Into it. The first shot has none.
  TimeSpan transition_span;
  bool blank = false;  ///< Mostly of one colour, like the black between a fade out and a fade in.
};

struct ShotList {
  media::VideoInfo video;
  std::vector<Shot> shots;  ///< End to end, and never empty.
  bool steady = true;       ///< Whether the frames come at the header's rate.
  std::vector<std::string> warnings;
};

}  // namespace saccade::shots
