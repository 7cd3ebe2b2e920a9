#pragma once

#include "saccade/base/geometry.h"
#include "saccade/library/fields.h"
#include "saccade/library/files.h"

namespace saccade::library {

enum class Presence { kPresent, kChanged, kOffline, kVanished };
inline constexpr std::array kPresenceNames{"present", "changed", "offline", "vanished"};

/// A file that holds a resource, as it was when it was added.
struct Location {
  int64_t id = 0, resource = 0;
  Path path;
  Path home;   ///< The folder that was named to add it.
  Path mount;  ///< Of its drive.
  FileFacts facts;
  std::string digest;
  int64_t sidecar_stamp = 0;
  bool dead = false;      ///< An add has found it vanished.
  bool finished = false;  ///< Its resource has been read in full.
  bool panorama = false;  ///< Its resource is a 360-degree one.
  Seconds duration{};     ///< Its resource's. Zero for a picture.

  /// Looks at the disk. A file that a link has replaced has vanished.
  /// A missing file is offline if its drive is not mounted, or its home is missing or empty.
  [[nodiscard]] Presence presence() const;
};

std::optional<Location> location_at(store::Database& database, const Path& path);
std::optional<Location> location_numbered(store::Database& database, int64_t id);
std::vector<Location> locations_of(store::Database& database, int64_t resource);
std::vector<Location> locations_with_digest(store::Database& database, const std::string& digest);
/// At or below `path`, in order.
std::vector<Location> locations_in(store::Database& database, const Path& path);

/// Replaces the one at its path, whose id and fields it keeps. Gives the id.
int64_t write_location(store::Database& database, const Location& location);
/// With its fields, and its resource if that has no other.
void erase_location(store::Database& database, int64_t id);

/// A location as it is shown.
struct Entry {
  Location location;
  Presence presence = Presence::kPresent;
  Fields fields;  ///< Its own, its resource's, and its features but for text and vectors.

  static Entry of(store::Database& database, Location location);
  /// In Unix time: when it was published, by its sidecar, or else when the file was written.
  [[nodiscard]] Seconds date() const;
  /// The picture inside its borders, from 0 to 1.
  [[nodiscard]] Box window() const;
  [[nodiscard]] double number(const std::string& field) const { return fields.get<double>(field).value_or(0); }
  [[nodiscard]] std::string text(const std::string& field) const { return fields.get<std::string>(field).value_or(""); }
};
std::vector<Entry> entries_of(store::Database& database, int64_t resource);

}  // namespace saccade::library
