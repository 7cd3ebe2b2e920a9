#pragma once

#include "saccade/library/locations.h"

namespace saccade::library {

/// Writes a location with the `fields` of its file, those of its sidecars, and `tags` on top of any that it had.
/// If a missing file had the same digest, this is where that one has moved to, and the result is true.
/// Must be in a transaction.
bool record_location(store::Database& database, Location location, const Fields& fields, const Tags& tags,
                     std::vector<std::string>& warnings);

/// A location that is gone, and of which a file with this digest would be the new place.
std::optional<Location> former_location(store::Database& database, const Location& location);

/// Those that a byte-for-byte copy has too.
Fields fields_of_content(store::Database& database, int64_t location);

}  // namespace saccade::library
