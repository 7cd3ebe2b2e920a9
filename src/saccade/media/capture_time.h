#pragma once

#include "saccade/base/files.h"

namespace saccade::media {

/// When a JPEG or HEIC photo was taken, by the camera's clock: "2024:01:31 12:00:01", and ".25" if it has a fraction.
/// Empty if its EXIF does not say.
std::string capture_time(const Path& file);

}  // namespace saccade::media
