#include "saccade/library/folder_rules.h"

#include "saccade/base/error.h"

namespace saccade::library {
namespace {

// A rule is a row of `settings`. Its name is one of these and the path, and its value its place in the order.
constexpr std::string_view kPreferredPrefix = "preferred:", kProtectedPrefix = "protected:";

std::vector<Path> folders_under(store::Database& database, std::string_view prefix) {
  std::vector<Path> folders;
  database.run("SELECT name FROM settings WHERE name GLOB ? || '*' ORDER BY CAST(value AS INTEGER)", {prefix},
               [&](const store::Row& row) { folders.emplace_back(row.bytes(0).substr(prefix.size())); });
  return folders;
}

void add_rule(store::Database& database, std::string_view prefix, const Path& folder) {
  if (std::error_code unknown; !is_directory(folder, unknown)) throw Error("{}: is no folder", folder.string());
  database.run(
      "INSERT OR REPLACE INTO settings SELECT ?1 || ?2, coalesce(max(CAST(value AS INTEGER)), 0) + 1 FROM settings "
      "WHERE name GLOB ?1 || '*'",
      {prefix, resolved(folder).native()});
}

/// By identity too, since a folder may be mounted twice or spelt in another case.
bool holds_file(const Path& folder, const Path& file) {
  std::error_code unknown;
  for (Path above = file; above.has_relative_path();) {
    above = above.parent_path();
    if (above == folder || equivalent(above, folder, unknown)) return true;
  }
  return false;
}

}  // namespace

FolderRules FolderRules::of(store::Database& database) {
  return {folders_under(database, kPreferredPrefix), folders_under(database, kProtectedPrefix)};
}

size_t FolderRules::preference(const Path& file) const {
  return std::ranges::find_if(preferred_folders, [&](const Path& folder) { return holds_file(folder, file); }) -
         preferred_folders.begin();
}

std::optional<Path> FolderRules::protector_of(const Path& file) const {
  const auto folder = std::ranges::find_if(protected_folders, [&](const Path& one) { return holds_file(one, file); });
  return folder == protected_folders.end() ? std::nullopt : std::optional(*folder);
}

void prefer_folder(store::Database& database, const Path& folder) { add_rule(database, kPreferredPrefix, folder); }

void protect_folder(store::Database& database, const Path& folder) { add_rule(database, kProtectedPrefix, folder); }

void forget_folder(store::Database& database, const Path& folder) {
  if (database.integer("DELETE FROM settings WHERE name IN (?1 || ?3, ?2 || ?3) RETURNING 1",
                       {kPreferredPrefix, kProtectedPrefix, resolved(folder).native()}) == 0)
    throw Error("{}: is neither preferred nor protected", folder.string());
}

}  // namespace saccade::library
