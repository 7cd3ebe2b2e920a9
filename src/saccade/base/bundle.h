#pragma once

#include <optional>

#include "saccade/base/files.h"

namespace saccade {

/// A data file of a library that Saccade was packed with, as in the wheel. Those are in `../share/saccade` from the
/// program or from libsaccade. Nothing in any other installation, where each library finds its own.
std::optional<Path> bundled_file(std::string_view name);

}  // namespace saccade
