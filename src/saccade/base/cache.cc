#include "saccade/base/cache.h"

#include "saccade/base/error.h"
#include "saccade/base/files.h"

namespace saccade {
namespace {

// An entry is its bytes, then their SHA-256 in hexadecimal.
constexpr size_t kChecksumLength = 64;
constexpr size_t kLargestEntry = size_t{1} << 30U;

}  // namespace

std::optional<std::string> read_cached(std::string_view shelf, std::string_view key) try {
  std::string bytes = read_file(cache_folder() / shelf / sha256(key), kLargestEntry);
  const std::string checksum = bytes.substr(bytes.size() - std::min(bytes.size(), kChecksumLength));
  bytes.resize(bytes.size() - checksum.size());
  return sha256(bytes) == checksum ? std::optional(std::move(bytes)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void write_cached(std::string_view shelf, std::string_view key, std::string_view bytes) try {
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(cache_folder() / shelf, reported_by_the_write);
  AtomicFile file(cache_folder() / shelf / sha256(key), AtomicFile::Mark::kNone);
  file.write(std::string(bytes) + sha256(bytes));
  file.commit();
} catch (const Error&) {
  return;
}

}  // namespace saccade
