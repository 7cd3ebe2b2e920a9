#pragma once

#include "saccade/base/files.h"
#include "saccade/counting/events/site.h"
#include "saccade/media/video_reader.h"

namespace saccade::counting {

/// The frame at `at`, or the last if the video is shorter.
Frame read_to(media::VideoReader& reader, Seconds at);

/// Writes that frame under a coordinate grid and the site.
/// Gives the time of the frame used.
Seconds write_preview(media::VideoReader& reader, Seconds at, const events::Site& site, const Path& path);

}  // namespace saccade::counting
