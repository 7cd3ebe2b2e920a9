#include "saccade/base/file_identity.h"

#include <openssl/evp.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <format>
#include <fstream>

#include "saccade/base/cache.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

constexpr const char* kMarkAttribute = "user.saccade.sha256";
constexpr std::string_view kMarkShelf = "outputs-v1";

/// "DEVICE:INODE", or empty if there is no such file.
std::string inode_of(const Path& path) {
  struct stat facts{};
  return ::stat(path.c_str(), &facts) == 0 ? std::format("{}:{}", facts.st_dev, facts.st_ino) : "";
}

/// Empty if it cannot be read.
std::string file_checksum(const Path& file) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> digest(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(digest.get(), EVP_sha256(), nullptr);
  std::ifstream stream(file, std::ios::binary);
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0)
    EVP_DigestUpdate(digest.get(), block.data(), stream.gcount());
  if (!stream.eof()) return "";
  std::vector<unsigned char> bytes(EVP_MD_CTX_get_size(digest.get()));
  EVP_DigestFinal_ex(digest.get(), bytes.data(), nullptr);
  std::string hex;
  for (const unsigned char byte : bytes) hex += std::format("{:02x}", byte);
  return hex;
}

}  // namespace

Path follow_links(const Path& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code failure;
  Path place = absolute(path, failure);
  for (int links = 0; links < kMostLinks; ++links) {
    const Path folder = weakly_canonical(place.parent_path(), failure);
    if (failure) break;
    place = (folder / place.filename()).lexically_normal();
    if (is_descriptor(place) || !is_symlink(place, failure)) break;
    place = folder / read_symlink(place, failure);
  }
  return place;
}

bool is_descriptor(const Path& followed) {
  return followed.native().starts_with("/proc/") && followed.parent_path().filename() == "fd";
}

std::optional<int> own_descriptor(const Path& path) {
  const Path place = follow_links(path);
  if (is_descriptor(place) && place.native().starts_with(follow_links("/proc/self").native() + "/")) {
    const double number = to_number(place.filename().native()).value_or(-1);
    return number >= 0 && number <= INT_MAX ? static_cast<int>(number) : -1;
  }
  if (std::error_code missing; !is_regular_file(path, missing)) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (inode_of(path) == inode_of(std::format("/proc/self/fd/{}", descriptor))) return descriptor;
  }
  return std::nullopt;
}

std::vector<std::string> identity_keys(const Path& path) {
  const Path place = follow_links(path);
  std::vector<std::string> keys{place, inode_of(path)};
  // A folder that is mounted twice has two paths.
  if (const std::string folder = inode_of(place.parent_path()); !folder.empty())
    keys.push_back(folder + "/" + place.filename().native());
  std::erase(keys, "");
  return keys;
}

void mark_as_own(const Path& file) {
  const std::string checksum = file_checksum(file);
  if (!checksum.empty() && ::setxattr(file.c_str(), kMarkAttribute, checksum.data(), checksum.size(), 0) != 0)
    write_cached(kMarkShelf, checksum, "");
}

bool is_own(const Path& file) {
  std::string stated(2 * EVP_MAX_MD_SIZE, '\0');
  const ssize_t length = ::getxattr(file.c_str(), kMarkAttribute, stated.data(), stated.size());
  if (length > 0) return stated.substr(0, length) == file_checksum(file);
  std::error_code missing;
  return exists(cache_folder() / kMarkShelf, missing) && read_cached(kMarkShelf, file_checksum(file)).has_value();
}

}  // namespace saccade
