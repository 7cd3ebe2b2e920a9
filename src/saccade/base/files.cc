#include "saccade/base/files.h"

#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade {

namespace fs = std::filesystem;

std::string read_file(const Path& path, size_t limit_bytes) {
  std::ifstream stream(path, std::ios::binary);
  const auto check_size = [&](uintmax_t size) {
    if (size > limit_bytes)
      throw Error("{}: larger than the limit of {} MB", path.string(), (limit_bytes + (1U << 19U)) >> 20U);
  };
  std::string bytes;
  if (stream && fs::is_regular_file(path)) {
    check_size(fs::file_size(path));
    bytes.reserve(fs::file_size(path));
  }
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    bytes.append(block.data(), stream.gcount());
    check_size(bytes.size());
  }
  if (!stream.eof()) throw Error("{}: {}", path.string(), std::strerror(errno));
  return bytes;
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string hex;
  for (const unsigned char byte : digest) hex += std::format("{:02x}", byte);
  return hex;
}

Path cache_folder() {
  if (const auto cache = environment("XDG_CACHE_HOME")) return Path(*cache) / "saccade";
  return Path(environment("HOME").value_or(".")) / ".cache" / "saccade";
}

bool same_file(const Path& a, const Path& b) {
  std::error_code ignored;
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  const Path resolved = fs::weakly_canonical(fs::absolute(a, ignored), ignored);
  return !resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b, ignored), ignored);
}

FileLock::FileLock(const Path& path, const std::string& refusal) : file_(std::fopen(path.c_str(), "ae"), std::fclose) {
  if (!file_) throw Error("{}: {}", path.string(), std::generic_category().message(errno));
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) throw Error("{}", refusal);
}

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace saccade
