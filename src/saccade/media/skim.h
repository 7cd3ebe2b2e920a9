#pragma once

#include <functional>
#include <string>
#include <vector>

#include "saccade/media/video_reader.h"

namespace saccade::media {

struct Skim {
  VideoInfo video;
  std::vector<Frame> frames;
};

using Keep = std::function<Frame(Frame)>;

/// Up to `most` frames, in order: the first, then keyframes spread evenly over the video, which are found by seeking.
/// They have the times that a VideoReader gives them, but an index that is only reckoned from the header's rate.
/// A file that cannot seek or states no length gives its first frame alone, and one whose clock is seen to jump gives
/// those before the jump. Throws as a VideoReader does; a stop after the first frame gives those found so far.
/// Each frame goes through `keep`, which may shrink it, as soon as it is found.
Skim skim(const std::string& file, int most, const StopFlag* stop = nullptr, const Keep& keep = std::identity());

}  // namespace saccade::media
