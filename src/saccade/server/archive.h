#pragma once

#include <compare>

#include "saccade/live/journal.h"
#include "saccade/server/settings.h"
#include "saccade/store/database.h"

namespace saccade::server {

/// What one number counts.
struct CountKey {
  std::string place, direction, label;

  /// Nothing for a happening that adds to no count.
  static std::optional<CountKey> of(const live::Happening& happening);
  [[nodiscard]] live::Place where() const;
  auto operator<=>(const CountKey&) const = default;
};
using Counts = std::map<CountKey, int64_t>;

/// Writes the server's database. History reads it.
class Archive {
 public:
  explicit Archive(const Path& file);

  /// All or nothing. Gives the id of the last event in the archive.
  int64_t store(std::span<const live::Happening> happenings, std::span<const live::Stretch> stretches);
  /// Removes some of what is past keeping, briefly. True if more is left.
  bool prune(const Retention& keep, Seconds now);

 private:
  void insert(const live::Happening& happening);
  void insert(const live::Stretch& stretch);
  void note_places(const live::Stretch& stretch);

  store::Database database_;
  std::optional<int64_t> snapshot_bytes_;  ///< Counted anew after a failure.
};

}  // namespace saccade::server
