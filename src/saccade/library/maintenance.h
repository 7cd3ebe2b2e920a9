#pragma once

#include "saccade/library/library.h"
#include "saccade/library/locations.h"

namespace saccade::library {

struct Summary {
  std::string descriptor, face_model;
  int64_t files = 0, videos = 0, pictures = 0, unfinished = 0;
  int64_t keyframes = 0, faces = 0, links = 0, not_same = 0, moved_aside = 0;
  int64_t in_base = 0;  ///< Keyframes that the index's base covers. The others are searched exactly.
  Seconds duration{};
  int64_t bytes = 0;  ///< Of the library's folder.
  std::vector<Path> roots;
  std::vector<std::pair<std::string, int64_t>> tags;  ///< The commonest.
};
/// Looks at none of the users' files.
Summary summarise(Library& library);

/// Forgets the files at or below the paths, and leaves them on the disk. With `missing_only`, only those that have
/// vanished, or are offline and were named; then no paths mean all. Gives how many. Throws if a path has none.
int remove_files(Library& library, const std::vector<Path>& paths, bool missing_only);

struct CheckReport {
  std::vector<std::string> mended;
  std::vector<std::string> faults;  ///< That could not be mended.
  std::map<Presence, std::vector<Path>> absent;
  int64_t files = 0;
};
/// Reads the whole library. A lost or damaged index is rebuilt, and a resource that is damaged is left for the next add
/// to read again.
CheckReport check(Library& library);

}  // namespace saccade::library
