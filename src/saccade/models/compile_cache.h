#pragma once

#include <optional>
#include <string>
#include <string_view>

// Compiled models on disk. Any of them may be missing, damaged or unwritable, at the cost of compiling again.
namespace saccade::models {

/// Larger models take longer to hash and read back than to compile.
inline constexpr size_t kLargestCachedModel = size_t{64} << 20U;

/// `key` names everything that the compiled form depends on.
std::optional<std::string> read_compiled(std::string_view key);
void write_compiled(std::string_view key, std::string_view compiled);

}  // namespace saccade::models
