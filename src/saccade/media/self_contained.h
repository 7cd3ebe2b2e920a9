#pragma once

#include "saccade/base/files.h"

namespace saccade::media {

/// Whether the file is in a usual video or picture format that holds all its own data. Reading a playlist, a concat
/// script or an SVG would open whatever that names, so a stranger's file must pass this first. Only the content is
/// looked at, so the file's name must have no ending, which a reader would heed too.
bool is_self_contained(const Path& file);

}  // namespace saccade::media
