#pragma once

#include <optional>
#include <string>

#include "saccade/base/frame.h"
#include "saccade/base/stop.h"

namespace saccade::media {

/// The frame of a file that a VideoReader would show at `time`, found by seeking; past the end, the last. Nothing if
/// that would take decoding more than half a minute of video, or on a stop. Throws as a VideoReader does.
std::optional<Frame> frame_at(const std::string& file, Seconds time, const StopFlag* stop = nullptr);

}  // namespace saccade::media
