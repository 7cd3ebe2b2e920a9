#include "saccade/library/files.h"

#include <sys/stat.h>

#include <cstring>

#include "saccade/base/error.h"

namespace saccade::library {
namespace {

std::string_view read_block(std::ifstream& stream, std::string& block) {
  stream.read(block.data(), std::ssize(block));
  return {block.data(), static_cast<size_t>(stream.gcount())};
}

}  // namespace

std::optional<FileFacts> facts_of(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  const std::chrono::seconds whole(std::clamp<int64_t>(status.st_mtim.tv_sec, -9'000'000'000, 9'000'000'000));
  return FileFacts{status.st_size, whole / 1ns + status.st_mtim.tv_nsec, status.st_dev, status.st_ino};
}

std::string sampled_digest(const Path& file) {
  constexpr int64_t kSample = 16'384;
  constexpr size_t kDigits = 24;
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  if (!stream) throw Error("{}: {}", file.string(), std::strerror(errno));
  const int64_t bytes = stream.tellg(), last = std::max<int64_t>(0, bytes - kSample);
  std::string samples = std::to_string(bytes), block(std::min(bytes, kSample), 0);
  for (const int64_t start : {int64_t{0}, last / 2, last}) {
    stream.seekg(start);
    samples += read_block(stream, block);
  }
  if (!stream) throw Error("{}: could not be read", file.string());
  return sha256(samples).substr(0, kDigits);
}

bool same_bytes(const Path& a, const Path& b, const StopFlag* stop) {
  constexpr size_t kBlockBytes = 1 << 20;
  if (std::error_code missing; equivalent(a, b, missing)) return true;
  std::ifstream first(a, std::ios::binary), second(b, std::ios::binary);
  std::string one(kBlockBytes, 0), other(kBlockBytes, 0);
  while (first && second && (stop == nullptr || !stop->requested())) {
    if (read_block(first, one) != read_block(second, other)) return false;
  }
  return first.eof() && second.eof();
}

Path mount_of(const Path& path) {
  const auto device_of = [](const Path& place) { return facts_of(place).value_or(FileFacts()).device; };
  const uint64_t device = device_of(path);
  Path mount = path;
  while (mount.has_relative_path() && device_of(mount.parent_path()) == device) mount = mount.parent_path();
  return mount;
}

Path resolved(const Path& path) {
  std::error_code failure;
  const Path whole = absolute(path, failure).lexically_normal(),
             real = weakly_canonical(absolute(path, failure), failure);
  const Path& result = failure ? whole : real;
  return result.has_filename() ? result : result.parent_path();
}

bool lies_in(const Path& path, const Path& folder) { return std::ranges::mismatch(folder, path).in1 == folder.end(); }

}  // namespace saccade::library
