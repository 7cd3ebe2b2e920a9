#include "saccade/models/compile_cache.h"

#include "saccade/base/error.h"
#include "saccade/base/files.h"

namespace saccade::models {
namespace {

constexpr size_t kChecksumLength = 64;

// Version 1: the compiled model, then its SHA-256 in hexadecimal.
Path path_for(std::string_view key) { return cache_folder() / "compiled-v1" / sha256(key); }

}  // namespace

std::optional<std::string> read_compiled(std::string_view key) try {
  std::string bytes = read_file(path_for(key), 4 * kLargestCachedModel);
  const std::string checksum = bytes.substr(bytes.size() - std::min(bytes.size(), kChecksumLength));
  bytes.resize(bytes.size() - checksum.size());
  return sha256(bytes) == checksum ? std::optional(std::move(bytes)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void write_compiled(std::string_view key, std::string_view compiled) try {
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(path_for(key).parent_path(), reported_by_the_write);
  write_file(path_for(key), std::string(compiled) + sha256(compiled));
} catch (const Error&) {
  return;
}

}  // namespace saccade::models
