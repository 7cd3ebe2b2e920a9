#pragma once

#include <vector>

#include "saccade/base/files.h"

// What a file's name says that it is.
namespace saccade::media {

bool looks_like_video(const Path& file);
bool looks_like_picture(const Path& file);

/// Each folder is replaced by the videos in and below it, in order of name. Throws if one has none.
std::vector<std::string> videos_in(const std::vector<std::string>& paths);

}  // namespace saccade::media
