#include "saccade/library/maintenance.h"

#include "saccade/base/error.h"
#include "saccade/library/index_merger.h"
#include "saccade/library/resources.h"

namespace saccade::library {
namespace {

std::vector<int64_t> numbers_from(store::Database& database, const std::string& sql,
                                  const std::vector<store::Value>& values = {}) {
  std::vector<int64_t> numbers;
  database.run(sql, values, [&](const store::Row& row) { numbers.push_back(row.integer(0)); });
  return numbers;
}

void read_through(store::Database& database, int64_t resource, const std::string& dimensions) {
  for (const int64_t id : numbers_from(database, "SELECT id FROM views WHERE resource = ?", {resource})) {
    const match::View view = read_view(database, id).view;
    for (int index = 0; index < view.thumbnails.count(); ++index) std::ignore = view.thumbnails.picture(index);
    for (const match::Keyframe& keyframe : view.keyframes) {
      if (std::to_string(keyframe.vector.size()) != dimensions) throw Error("its stored keyframes are damaged");
    }
  }
}

void check_resources(Library& library, CheckReport& report) {
  store::Database& database = library.database();
  const std::string dimensions = library.setting(std::format("{}.dimensions", Library::kKeyframes));
  for (const int64_t resource : numbers_from(database, "SELECT id FROM resources")) {
    if (library.context().stopped()) return;
    try {
      database.in_snapshot([&] { read_through(database, resource, dimensions); });
    } catch (const Error& error) {
      database.transact([&] {
        database.run("DELETE FROM views WHERE resource = ?", {resource});
        database.run("UPDATE resources SET finished = 0, fingerprint = -1 WHERE id = ?", {resource});
      });
      for (const Location& location : locations_of(database, resource))
        report.mended.push_back(
            std::format("{}: {}; the next add reads it again", location.path.string(), error.what()));
    }
  }
}

}  // namespace

Summary summarise(Library& library) {
  store::Database& database = library.database();
  const auto count = [&](const char* rows) { return database.integer(std::format("SELECT count(*) FROM {}", rows)); };
  Summary summary;
  database.in_snapshot([&] {
    index::VectorIndex* const index = library.index_of(Library::kKeyframes);
    summary = {.descriptor = library.setting(std::format("{}.model", Library::kKeyframes)),
               .face_model = library.setting(std::format("{}.model", Library::kFaces)),
               .files = count("locations"),
               .videos = count("resources WHERE duration > 0"),
               .pictures = count("resources WHERE duration = 0"),
               .unfinished = count_unfinished(database),
               .keyframes = count("keyframes"),
               .faces = count("faces"),
               .links = count("edges") / 2,
               .not_same = count("not_same"),
               .moved_aside = count("moves"),
               .in_base = index != nullptr ? index->status().in_base : 0};
    database.run("SELECT total(duration) FROM resources", {},
                 [&](const store::Row& row) { summary.duration = Seconds(row.real(0)); });
    database.run("SELECT path FROM roots", {},
                 [&](const store::Row& row) { summary.roots.emplace_back(row.bytes(0)); });
    database.run("SELECT tag, count(*) FROM tags GROUP BY tag ORDER BY 2 DESC, 1 LIMIT 20", {},
                 [&](const store::Row& row) { summary.tags.emplace_back(row.bytes(0), row.integer(1)); });
  });
  for (const Path& file : std::filesystem::directory_iterator(library.folder()))
    summary.bytes += facts_of(file).value_or(FileFacts()).bytes;
  return summary;
}

int remove_files(Library& library, const std::vector<Path>& paths, bool missing_only) {
  store::Database& database = library.database();
  std::set<int64_t> doomed;
  for (const Path& path : paths.empty() && missing_only ? std::vector<Path>{"/"} : paths) {
    const std::vector<Location> locations = locations_in(database, resolved(path));
    if (locations.empty() && !paths.empty()) throw Error("{}: is not in the library", path.string());
    for (const Location& location : locations) {
      const Presence presence = missing_only ? location.presence() : Presence::kVanished;
      if (presence == Presence::kVanished || (presence == Presence::kOffline && !paths.empty()))
        doomed.insert(location.id);
    }
  }
  database.transact([&] {
    for (const int64_t id : doomed) erase_location(database, id);
    for (const Path& path : missing_only ? std::vector<Path>() : paths)
      database.run("DELETE FROM roots WHERE path = ?1 OR substr(path, 1, length(?2)) = ?2",
                   {resolved(path).native(), (resolved(path) / "").native()});
  });
  return static_cast<int>(doomed.size());
}

CheckReport check(Library& library) {
  store::Database& database = library.database();
  CheckReport report;
  database.run("PRAGMA integrity_check(10)", {}, [&](const store::Row& row) {
    if (row.bytes(0) != "ok") report.faults.push_back(row.bytes(0));
  });
  if (!report.faults.empty()) return report;
  check_resources(library, report);
  for (const std::string& problem : merge_indexes(library, true)) report.mended.push_back(problem + "; it was rebuilt");
  for (const Location& location : locations_in(database, "/")) {
    ++report.files;
    if (const Presence presence = location.presence(); presence != Presence::kPresent)
      report.absent[presence].push_back(location.path);
  }
  return report;
}

}  // namespace saccade::library
