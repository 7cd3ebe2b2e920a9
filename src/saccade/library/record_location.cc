#include "saccade/library/record_location.h"

#include "saccade/library/sidecar.h"

namespace saccade::library {
namespace {

constexpr const char *kUserField = "user_tags", *kUserVersion = "user";

}  // namespace

std::optional<Location> former_location(store::Database& database, const Location& location) {
  constexpr size_t kMostLookedFor = 64;
  std::vector<Location> others = locations_with_digest(database, location.digest);
  std::ranges::stable_partition(
      others, [&](const Location& other) { return other.path.filename() == location.path.filename(); });
  others.resize(std::min(others.size(), kMostLookedFor));
  for (const Location& other : others) {
    const Presence presence = other.presence();
    // A renamed folder looks offline, but then its drive is the one that the file is still on.
    const bool renamed =
        presence == Presence::kOffline && other.mount == location.mount && other.facts.same_version(location.facts);
    if (presence == Presence::kVanished || renamed || resolved(other.path) == location.path) return other;
  }
  return std::nullopt;
}

bool record_location(store::Database& database, Location location, const Fields& fields, const Tags& tags,
                     std::vector<std::string>& warnings) {
  const std::optional<Location> before = location_at(database, location.path);
  const std::optional<Location> former = before ? std::nullopt : former_location(database, location);
  if (former) database.run("UPDATE locations SET path = ? WHERE id = ?", {location.path.native(), former->id});
  const Sidecars sidecars = Sidecars::of(location.path);
  location.sidecar_stamp = sidecars.stamp;
  const Owner owner{.location = write_location(database, location)};

  // What a sidecar said stays true when it is deleted or left behind, as long as the file is the same.
  const Fields told = sidecars.read(warnings);
  if (before && before->digest != location.digest) {
    database.run("DELETE FROM fields WHERE resource = 0 AND location = ? AND version != ?",
                 {owner.location, kUserVersion});
  } else if (told.size() > told.count("cover")) {
    erase_fields(database, owner, kSidecarVersion);
  }
  write_fields(database, owner, fields);
  write_fields(database, owner, told);
  if (!tags.empty()) {
    Tags all = read_fields(database, owner).get<Tags>(kUserField).value_or(Tags());
    all.insert(tags.begin(), tags.end());
    write_fields(database, owner, {{kUserField, {all, kUserVersion}}});
  }
  return former.has_value();
}

Fields fields_of_content(store::Database& database, int64_t location) {
  Fields fields = read_fields(database, {.location = location});
  std::erase_if(fields, [](const auto& named) {
    return named.second.version == kSidecarVersion || named.second.version == kUserVersion;
  });
  return fields;
}

}  // namespace saccade::library
