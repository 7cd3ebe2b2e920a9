#pragma once

#include <optional>
#include <string>

#include "saccade/base/frame.h"

namespace saccade::media {

/// The alpha channel of a file's first picture as a grey frame, white where opaque; nothing if it has none.
/// It is as stored, without orientation or pixel shape. Throws if the file cannot be decoded.
std::optional<Frame> opacity_of(const std::string& file);

}  // namespace saccade::media
