#include "saccade/library/locations.h"

#include "saccade/library/features.h"

namespace saccade::library {
namespace {

std::vector<Location> locations_where(store::Database& database, const std::string& condition,
                                      const std::vector<store::Value>& values) {
  std::vector<Location> found;
  database.run(
      "SELECT locations.id, resource, path, home, mount, bytes, modified_ns, digest, sidecar_stamp, dead, finished, "
      "panorama, duration "
      "FROM locations JOIN resources ON resources.id = resource WHERE " +
          condition,
      values, [&](const store::Row& row) {
        found.push_back({row.integer(0),
                         row.integer(1),
                         row.bytes(2),
                         row.bytes(3),
                         row.bytes(4),
                         {row.integer(5), row.integer(6)},
                         row.bytes(7),
                         row.integer(8),
                         row.integer(9) != 0,
                         row.integer(10) != 0,
                         row.integer(11) != 0,
                         Seconds(row.real(12))});
      });
  return found;
}

std::optional<Location> only(std::vector<Location> found) {
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

}  // namespace

Presence Location::presence() const {
  std::error_code unreachable;
  if (is_symlink(path, unreachable)) return Presence::kVanished;
  if (const auto now = facts_of(path)) return now->same_version(facts) ? Presence::kPresent : Presence::kChanged;
  const bool gone = !exists(path, unreachable) && !unreachable;
  const bool mounted = exists(mount, unreachable) && mount_of(mount) == mount;
  return gone && mounted && !is_empty(home, unreachable) && !unreachable ? Presence::kVanished : Presence::kOffline;
}

std::optional<Location> location_at(store::Database& database, const Path& path) {
  return only(locations_where(database, "path = ?", {path.native()}));
}

std::optional<Location> location_numbered(store::Database& database, int64_t id) {
  return only(locations_where(database, "locations.id = ?", {id}));
}

std::vector<Location> locations_of(store::Database& database, int64_t resource) {
  return locations_where(database, "resource = ?", {resource});
}

std::vector<Location> locations_with_digest(store::Database& database, const std::string& digest) {
  return locations_where(database, "digest = ?", {digest});
}

std::vector<Location> locations_in(store::Database& database, const Path& path) {
  const std::string first = path / "", end = first.substr(0, first.size() - 1) + static_cast<char>('/' + 1);
  return locations_where(database, "path = ? OR (path > ? AND path < ?) ORDER BY path", {path.native(), first, end});
}

int64_t write_location(store::Database& database, const Location& location) {
  return database.integer(
      "INSERT INTO locations VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0) ON CONFLICT (path) DO UPDATE SET "
      "resource = ?1, "
      "home = ?3, mount = ?4, bytes = ?5, modified_ns = ?6, digest = ?7, sidecar_stamp = ?8, dead = 0 RETURNING id",
      {location.resource, location.path.native(), location.home.native(), location.mount.native(), location.facts.bytes,
       location.facts.modified_ns, location.digest, location.sidecar_stamp});
}

void erase_location(store::Database& database, int64_t id) { database.run("DELETE FROM locations WHERE id = ?", {id}); }

Entry Entry::of(store::Database& database, Location location) {
  Fields fields = read_fields(database, {.location = location.id});
  fields.merge(read_fields(database, {.resource = location.resource}));
  fields.merge(read_features(database, location.id));
  const Presence presence = location.presence();
  return {std::move(location), presence, std::move(fields)};
}

Box Entry::window() const {
  const auto sides = fields.get<std::vector<float>>("window").value_or(std::vector<float>{0, 0, 1, 1});
  return {sides.at(0), sides.at(1), sides.at(2), sides.at(3)};
}

Seconds Entry::date() const { return Seconds(fields.get<double>("date").value_or(location.facts.modified_ns / 1e9)); }

std::vector<Entry> entries_of(store::Database& database, int64_t resource) {
  std::vector<Entry> entries;
  for (Location& location : locations_of(database, resource))
    entries.push_back(Entry::of(database, std::move(location)));
  return entries;
}

}  // namespace saccade::library
