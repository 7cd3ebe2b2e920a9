#include "saccade/library/folder_scan.h"

#include "saccade/base/error.h"
#include "saccade/library/file_walker.h"
#include "saccade/library/record_location.h"
#include "saccade/library/shard.h"
#include "saccade/library/sidecar.h"

namespace saccade::library {
namespace {

struct Root {
  Path path;
  bool panorama = false, faces = false, subjects = false;
};

/// The deepest come first, so that their own options hold within a folder that was named too.
std::vector<Root> roots_for(store::Database& database, const std::vector<Path>& paths, const AddOptions& options) {
  std::map<Path, Root, std::greater<>> known, wanted;
  database.run("SELECT path, panorama, faces, subjects FROM roots", {}, [&](const store::Row& row) {
    known[row.bytes(0)] = {row.bytes(0), row.integer(1) != 0, row.integer(2) != 0, row.integer(3) != 0};
  });
  if (paths.empty()) wanted = known;
  for (const Path& path : paths) {
    Root& root = wanted[path] = {path};
    for (Path above = path; !above.empty(); above = above.has_relative_path() ? above.parent_path() : Path()) {
      if (!known.contains(above)) continue;
      root = {path, root.panorama || known[above].panorama, root.faces || known[above].faces,
              root.subjects || known[above].subjects};
    }
    for (auto below = std::reverse_iterator(known.lower_bound(path));
         below != known.rend() && lies_in(below->first, path); ++below)
      wanted.insert(*below);
  }
  std::vector<Root> roots;
  roots.reserve(wanted.size());
  for (const auto& [path, root] : wanted)
    roots.push_back(
        {path, root.panorama || options.panorama, root.faces || options.faces, root.subjects || options.subjects});
  return roots;
}

class FolderScanner {
 public:
  FolderScanner(Library& library, const AddOptions& options, AddReport& report)
      : library_(library), database_(library.database()), options_(options), report_(report) {}

  ScanResult run(const std::vector<Path>& paths) {
    const std::optional<Shard> shard = Shard::of(library_);
    FileWalker walker(library_.context().stop);
    std::vector<std::pair<Path, const Root*>> files;
    const std::vector<Root> roots = roots_for(database_, paths, options_);
    for (const Root& root : roots) {
      if (!facts_of(root.path)) continue;
      database_.run(
          "INSERT INTO roots VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET panorama = ?2, faces = ?3, subjects = "
          "?4 "
          "WHERE (panorama, faces, subjects) != (?2, ?3, ?4)",
          {root.path.native(), int64_t{root.panorama}, int64_t{root.faces}, int64_t{root.subjects}});
      for (Path& file : walker.files_in(root.path)) {
        if (!shard || shard->holds(file)) files.emplace_back(std::move(file), &root);
      }
    }
    report_.warnings = std::move(walker.warnings);
    std::ranges::sort(files);
    for (size_t done = 0; done < files.size() && !library_.context().stopped(); ++done) {
      library_.context().report({"Looking", 1.0 * done / files.size(), std::format("{} of {}", done, files.size())});
      consider(files[done].first, *files[done].second);
    }
    return std::move(scan_);
  }

 private:
  void consider(const Path& file, const Root& root) {
    const std::optional<Location> known = location_at(database_, file);
    const std::optional<FileFacts> facts = facts_of(file);
    const bool unchanged = known && facts && facts->same_version(known->facts);
    if (root.faces) scan_.with_faces.push_back(file);
    if (root.subjects) scan_.with_subjects.push_back(file);
    if (unchanged && known->finished && (known->panorama || !root.panorama)) {
      ++report_.unchanged;
      if (known->dead || known->sidecar_stamp != Sidecars::of(file).stamp || !options_.tags.empty()) settle(*known);
      return;
    }
    IngestJob job{.skimmed = unchanged};
    try {
      if (std::error_code failure; !facts || !is_regular_file(file, failure))
        throw Error("{}: {}", file.string(), facts ? "is not an ordinary file" : "cannot be reached");
      job.location = {.path = file,
                      .home = file == root.path ? file.parent_path() : root.path,
                      .mount = mount_for(file, *facts),
                      .facts = *facts,
                      .digest = sampled_digest(file),
                      .panorama = root.panorama};
    } catch (const Error& error) {
      ++report_.failed;
      report_.warnings.emplace_back(error.what());
      return;
    }
    report_.changed += known && known->digest != job.location.digest ? 1 : 0;
    if (!known && settle_move(job.location)) return;
    job.twin = twin_of(job.location);
    scan_.jobs.push_back(std::move(job));
  }

  void settle(const Location& location) {
    database_.transact([&] {
      if (database_.integer("SELECT count(*) FROM resources WHERE id = ?", {location.resource}) > 0)
        record_location(database_, location, {}, options_.tags, report_.warnings);
    });
  }

  /// Moving keeps the time of writing. Any other file with a missing one's digest is read, to be sure.
  bool settle_move(Location location) {
    const std::optional<Location> former = former_location(database_, location);
    if (!former || !former->finished || !former->facts.same_version(location.facts) ||
        (location.panorama && !former->panorama))
      return false;
    location.resource = former->resource;
    settle(location);
    ++report_.moved;
    return true;
  }

  Path twin_of(const Location& location) {
    const auto [first, is_first] = first_with_digest_.try_emplace({location.digest, location.panorama}, location.path);
    if (!is_first) return first->second;
    for (const Location& other : locations_with_digest(database_, location.digest)) {
      if (other.finished && other.panorama == location.panorama && other.presence() == Presence::kPresent)
        return other.path;
    }
    return {};
  }

  Path mount_for(const Path& file, const FileFacts& facts) {
    Path& mount = mounts_[facts.device];
    if (mount.empty() || !lies_in(file, mount)) mount = mount_of(file.parent_path());
    return mount;
  }

  Library& library_;
  store::Database& database_;
  const AddOptions& options_;
  AddReport& report_;
  ScanResult scan_;
  std::map<std::pair<std::string, bool>, Path> first_with_digest_;
  std::map<uint64_t, Path> mounts_;
};

}  // namespace

ScanResult scan_folders(Library& library, const std::vector<Path>& paths, const AddOptions& options,
                        AddReport& report) {
  return FolderScanner(library, options, report).run(paths);
}

void note_missing(Library& library, const std::vector<Path>& paths, AddReport& report) {
  store::Database& database = library.database();
  std::set<int64_t> seen;
  for (const Path& path : paths.empty() ? std::vector<Path>{"/"} : paths) {
    const std::vector<Location> locations = locations_in(database, path);
    if (locations.empty() && !facts_of(path)) report.unknown.push_back(path);
    for (const Location& location : locations) {
      if (location.dead || !seen.insert(location.id).second) continue;
      const Presence presence = location.presence();
      report.offline += presence == Presence::kOffline ? 1 : 0;
      if (presence != Presence::kVanished) continue;
      ++report.vanished;
      database.run("UPDATE locations SET dead = 1 WHERE id = ?", {location.id});
    }
  }
}

}  // namespace saccade::library
