#pragma once

#include "saccade/base/store/database.h"
#include "saccade/library/files.h"

namespace saccade::library {

/// What the user has said of folders, for choosing among duplicates. A library remembers it.
struct FolderRules {
  std::vector<Path> preferred_folders;  ///< The copy to keep is taken from the earliest of these.
  std::vector<Path> protected_folders;  ///< Nothing in these is ever moved.

  static FolderRules of(store::Database& database);

  /// 0 in the first preferred folder, 1 in the second, and their count in none.
  [[nodiscard]] size_t preference(const Path& file) const;
  [[nodiscard]] std::optional<Path> protector_of(const Path& file) const;
};

// These two throw unless the folder exists, so that a typing error protects nothing unnoticed.
void prefer_folder(store::Database& database, const Path& folder);
void protect_folder(store::Database& database, const Path& folder);
/// Throws if it is neither preferred nor protected.
void forget_folder(store::Database& database, const Path& folder);

}  // namespace saccade::library
