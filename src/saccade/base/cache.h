#pragma once

#include <optional>
#include <string>
#include <string_view>

// Results kept on disk. Any of them may be missing, damaged or unwritable, at the cost of working it out again.
namespace saccade {

/// `shelf` is a folder of the cache, named for a format and its version. `key` names all that the bytes depend on.
std::optional<std::string> read_cached(std::string_view shelf, std::string_view key);
void write_cached(std::string_view shelf, std::string_view key, std::string_view bytes);

}  // namespace saccade
