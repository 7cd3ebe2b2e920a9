#pragma once

#include "saccade/base/frame.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {

/// From a picture's ICC profile, or its tag for Display P3. Null if it has neither, if the profile is damaged or not
/// for RGB, or if it is as good as sRGB.
std::shared_ptr<const ColourProfile> colour_profile_of(const AVFrame& picture);

}  // namespace saccade::media
