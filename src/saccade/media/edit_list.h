#pragma once

#include "saccade/base/files.h"

namespace saccade::media {

/// Has players stop the first track of an MP4 or QuickTime file at `end`, in the movie's own unit of time, if it would
/// run longer. FFmpeg's muxer can hide only the frames before a track's start. The file must be one that it wrote.
void end_first_track(const Path& file, uint64_t end);

}  // namespace saccade::media
