#pragma once

#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// Whether neither this packet nor any later one needs an earlier one. Many keyframes do not promise that. False for
/// codecs other than H.264, HEVC, MPEG-4 and MPEG-2.
bool starts_afresh(const AVPacket& packet, const AVCodecParameters& stream);

}  // namespace saccade::media
