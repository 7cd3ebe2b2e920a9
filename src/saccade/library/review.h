#pragma once

#include "saccade/library/companions.h"
#include "saccade/library/dupes.h"
#include "saccade/library/folder_rules.h"

// Decides which duplicates may be moved aside, by reading the files themselves.
namespace saccade::library {

/// Gives each file of a group its verdict. A file is a spare only if one that stays provably has all that it has, and
/// nothing holds it in its place.
class Reviewer {
 public:
  /// `linked` are the files that symbolic links lead to.
  Reviewer(Library& library, const std::set<Path>& linked);

  /// Keeps `chosen`, a location's id, or else the best file, and puts that first.
  void review(DuplicateGroup& group, std::optional<int64_t> chosen = std::nullopt);

 private:
  Library& library_;
  const std::set<Path>& linked_;
  FolderRules rules_;
  CompanionFinder companions_;
};

/// Reviews them on all the library's threads. Those that a stop leaves out have no verdicts.
void review_all(Library& library, std::span<DuplicateGroup> groups, const std::set<Path>& linked);

/// For a group whose differences a person has seen: all but the first become spares, unless they must stay.
void accept_differences(DuplicateGroup& group);

/// What the symbolic links in the library's folders lead to. It walks all of those.
std::set<Path> linked_files(Library& library);

}  // namespace saccade::library
