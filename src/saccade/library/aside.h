#pragma once

#include "saccade/library/dupes.h"

// The only code that touches users' files. It renames, and never replaces or deletes one.
namespace saccade::library {

/// Hidden, so that no later add looks into it.
inline constexpr const char* kAsideFolder = ".saccade-aside";

bool lies_aside(const Path& path);

struct Moves {
  std::vector<std::pair<Path, Path>> moved;  ///< From and to.
  std::vector<std::string> warnings;
};

/// Moves the spares of reviewed groups into kAsideFolder, in the folder that they were added from. One that has changed
/// since, or whose holder has, stays with a warning.
Moves move_aside(Library& library, const std::vector<DuplicateGroup>& groups);

/// Brings back what the latest move_aside() that is not yet undone moved, even if that was cut short.
/// If none of that can come back, it goes on to the one before.
Moves undo_moving_aside(Library& library);

}  // namespace saccade::library
