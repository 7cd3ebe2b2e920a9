#include "saccade/library/not_same.h"

#include "saccade/base/error.h"
#include "saccade/library/locations.h"

namespace saccade::library {

NotSamePairs::NotSamePairs(store::Database& database) {
  database.run("SELECT first, second FROM not_same", {},
               [&](const store::Row& row) { pairs_.emplace(row.bytes(0), row.bytes(1)); });
}

void mark_not_same(Library& library, const Path& a, const Path& b, bool marked) {
  if (resolved(a) == resolved(b)) throw UsageError("{}: is named twice", a.string());
  const auto digest_of = [&](const Path& file) {
    const std::optional<Location> known = location_at(library.database(), resolved(file));
    if (known && known->presence() != Presence::kChanged) return known->digest;
    if (std::error_code missing; !is_regular_file(file, missing)) throw Error("{}: is not a file", file.string());
    return sampled_digest(file);
  };
  const std::string first = digest_of(a), second = digest_of(b);
  library.database().run(
      marked ? "INSERT OR IGNORE INTO not_same VALUES (?, ?)" : "DELETE FROM not_same WHERE first = ? AND second = ?",
      {std::min(first, second), std::max(first, second)});
}

}  // namespace saccade::library
