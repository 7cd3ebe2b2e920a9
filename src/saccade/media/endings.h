#pragma once

#include "saccade/base/files.h"

// What a file's name says that it is.
namespace saccade::media {

bool looks_like_video(const Path& file);
bool looks_like_picture(const Path& file);

}  // namespace saccade::media
