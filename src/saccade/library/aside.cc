#include "saccade/library/aside.h"

#include <fcntl.h>

#include <cstdio>

#include "saccade/base/error.h"

namespace saccade::library {
namespace {

bool is_taken(const Path& path) {
  std::error_code unknown;
  return exists(symlink_status(path, unknown));
}

Path place_aside(const Location& location) {
  const bool at_home = lies_in(location.path, location.home) && mount_of(location.home) == mount_of(location.path);
  const Path folder = at_home ? location.home : location.path.parent_path();
  const Path wanted = folder / kAsideFolder / location.path.lexically_relative(folder);
  Path place = wanted;
  for (int number = 2; is_taken(place); ++number)
    place.replace_filename(std::format("{} ({}){}", wanted.stem().string(), number, wanted.extension().string()));
  return place;
}

/// Gives the cause if it fails.
std::error_code move_file(const Path& from, const Path& to) {
  std::error_code failure;
  create_directories(to.parent_path(), failure);
  if (failure || renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return failure;
  if (errno != EINVAL) return {errno, std::generic_category()};
  // Network file systems lack that flag.
  if (is_taken(to)) return std::make_error_code(std::errc::file_exists);
  rename(from, to, failure);
  return failure;
}

void remove_empty_folders(Path folder) {
  for (std::error_code not_empty; lies_aside(folder) && remove(folder, not_empty);) folder = folder.parent_path();
}

FileLock lock_moves(const Library& library) {
  return {library.folder() / "moves.lock", library.folder().string() + ": files are being moved already"};
}

bool move_one(store::Database& database, int64_t batch, const Location& file, Moves& moves) {
  const Path place = place_aside(file);
  database.run("INSERT INTO moves VALUES (?, ?, ?)", {batch, file.path.native(), place.native()});
  if (const std::error_code failure = move_file(file.path, place)) {
    moves.warnings.push_back(std::format("{}: could not be moved: {}", file.path.string(), failure.message()));
    database.run("DELETE FROM moves WHERE batch = ? AND path = ?", {batch, file.path.native()});
    return false;
  }
  moves.moved.emplace_back(file.path, place);
  return true;
}

void bring_back(store::Database& database, int64_t batch, Moves& moves) {
  std::vector<std::pair<Path, Path>> journal;
  database.run("SELECT aside, path FROM moves WHERE batch = ?", {batch},
               [&](const store::Row& row) { journal.emplace_back(row.bytes(0), row.bytes(1)); });
  for (const auto& [place, path] : journal) {
    if (!is_taken(place) && !is_taken(path)) {
      const std::optional<Location> location = location_at(database, path);
      const bool offline = location && location->presence() == Presence::kOffline;
      moves.warnings.push_back(std::format("{}: is {}", place.string(), offline ? "offline" : "no longer there"));
      if (offline) continue;
    } else if (is_taken(place)) {
      if (const std::error_code failure = move_file(place, path)) {
        moves.warnings.push_back(
            std::format("{}: could not be put back as {}: {}", place.string(), path.string(), failure.message()));
        continue;
      }
      moves.moved.emplace_back(place, path);
      database.run("UPDATE locations SET dead = 0 WHERE path = ?", {path.native()});
      remove_empty_folders(place.parent_path());
    }
    database.run("DELETE FROM moves WHERE batch = ? AND path = ?", {batch, path.native()});
  }
}

}  // namespace

bool lies_aside(const Path& path) { return std::ranges::find(path, Path(kAsideFolder)) != path.end(); }

Moves move_aside(Library& library, const std::vector<DuplicateGroup>& groups) {
  const FileLock lock = lock_moves(library);
  store::Database& database = library.database();
  const int64_t batch = database.integer("SELECT max(batch) FROM moves") + 1;
  database.run("PRAGMA synchronous = FULL");  // the journal must be on the disk before its file moves
  Moves moves;
  for (const DuplicateGroup& group : groups) {
    for (size_t index = 0; index < group.verdicts.size(); ++index) {
      if (library.context().stopped()) return moves;
      if (group.verdicts[index].action != Verdict::Action::kSpare) continue;
      const Entry& file = group.files[index];
      const Path& path = file.location.path;
      const Location& kept = group.verdicts[index].holder.value();
      const auto& along = group.verdicts[index].along;
      const auto is_unchanged = [](const std::pair<Path, Path>& pair) { return same_bytes(pair.first, pair.second); };
      if (!std::ranges::all_of(along, is_unchanged) || kept.presence() != Presence::kPresent ||
          file.location.presence() != Presence::kPresent) {
        moves.warnings.push_back(
            std::format("{}: was not moved, since it or {} has changed", path.string(), kept.path.string()));
        continue;
      }
      // Two names of one file may also be one folder mounted twice, where moving one would move both.
      if (std::error_code unknown; equivalent(path, kept.path, unknown) &&
                                   equivalent(path.parent_path(), kept.path.parent_path(), unknown) &&
                                   path.filename() == kept.path.filename())
        continue;
      if (!move_one(database, batch, file.location, moves)) continue;
      for (const Path& companion : along | std::views::keys)
        move_one(database, batch, {.path = companion, .home = file.location.home}, moves);
    }
  }
  return moves;
}

Moves undo_moving_aside(Library& library) {
  const FileLock lock = lock_moves(library);
  store::Database& database = library.database();
  int64_t batch = database.integer("SELECT max(batch) FROM moves");
  if (batch == 0) throw Error("{}: nothing has been moved aside", library.folder().string());
  Moves moves;
  for (; batch > 0 && moves.moved.empty();
       batch = database.integer("SELECT max(batch) FROM moves WHERE batch < ?", {batch}))
    bring_back(database, batch, moves);
  return moves;
}

}  // namespace saccade::library
