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
  /// Adds to `result` the reviewed groups that are left when its versions are told apart, and those versions.
  void review_apart(DuplicateGroup group, Duplicates& result);

 private:
  Library& library_;
  const std::set<Path>& linked_;
  FolderRules rules_;
  CompanionFinder companions_;
};

/// Reviews the groups on all the library's threads, and tells their versions apart. A stop leaves some out.
void review_all(Library& library, Duplicates& duplicates, const std::set<Path>& linked);

/// The lesser copies of a reviewed group become spares.
void accept_lesser(DuplicateGroup& group);

/// For a group whose differences a person has seen: all but the first become spares, unless they must stay or are
/// versions.
void accept_differences(DuplicateGroup& group);

/// What the symbolic links in the library's folders lead to. It walks all of those.
std::set<Path> linked_files(Library& library);

}  // namespace saccade::library
