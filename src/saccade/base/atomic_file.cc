#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

#include "saccade/base/error.h"
#include "saccade/base/file_identity.h"
#include "saccade/base/files.h"
#include "saccade/base/printable.h"

namespace saccade {
namespace {

constexpr size_t kWriteBlock = 65536;
constexpr int kNewFile = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;

Path draft_in(const Path& folder) { return folder / std::format(".saccade-{:08x}.part", std::random_device()()); }

/// As far as this user and the file system allow.
void copy_access(const Path& from, const struct stat& facts, int to) {
  mode_t mode = facts.st_mode & ACCESSPERMS;
  // Another group must not get the rights that the old one had.
  if (::fchown(to, facts.st_uid, facts.st_gid) != 0 && ::fchown(to, -1, facts.st_gid) != 0)
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3U;
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::string list(XATTR_SIZE_MAX, '\0');
  const ssize_t length = ::getxattr(from.c_str(), kAccessList, list.data(), list.size());
  length > 0 ? ::fsetxattr(to, kAccessList, list.data(), length, 0) : ::fremovexattr(to, kAccessList);
  ::fchmod(to, mode);
}

}  // namespace

bool is_read_only(const Path& file) {
  struct stat facts{};
  return ::stat(file.c_str(), &facts) == 0 && ((facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
                                               ::faccessat(AT_FDCWD, file.c_str(), W_OK, AT_EACCESS) != 0);
}

AtomicFile::AtomicFile(Path target, Mark mark) : name_(std::move(target)), target_(follow_links(name_)), mark_(mark) {
  struct stat old{};
  const bool exists = ::stat(name_.c_str(), &old) == 0;
  const bool creatable = !exists && errno == ENOENT && name_.has_filename();
  if (const std::optional<int> open = own_descriptor(name_)) {
    descriptor_ = ::fcntl(*open, F_DUPFD_CLOEXEC, 0);  // shares its position, so neither writes over the other
  } else if (exists ? !S_ISREG(old.st_mode) || is_descriptor(target_) : !creatable) {
    descriptor_ = ::open(name_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    if (is_read_only(name_)) throw Error("{}: is read-only, and will not be replaced", name_.string());
    direct_ = false;
    draft_ = draft_in(target_.parent_path());
    descriptor_ = ::open(draft_.c_str(), kNewFile, exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (descriptor_ >= 0 && exists) copy_access(target_, old, descriptor_);
  }
  if (descriptor_ < 0) fail();
}

AtomicFile::~AtomicFile() {
  ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  waiting_ += bytes;
  if (direct_ || waiting_.size() >= kWriteBlock) flush();
}

const Path& AtomicFile::draft() {
  if (draft_.empty()) {
    const Path draft = draft_in(std::filesystem::temp_directory_path());
    const int made = ::open(draft.c_str(), kNewFile, S_IRUSR | S_IWUSR);
    if (made < 0) fail();
    ::close(made);
    draft_ = draft;
  }
  return draft_;
}

void AtomicFile::commit() {
  flush();
  if (!direct_) {
    if (mark_ == Mark::kOwn) mark_as_own(draft_);
    // Without the sync, a power cut could leave the new name on an empty file.
    if ((::fsync(descriptor_) != 0 && errno != EINVAL) || ::rename(draft_.c_str(), target_.c_str()) != 0) fail();
    draft_.clear();
    direct_ = true;
  } else if (!draft_.empty()) {
    std::ifstream drafted(draft_, std::ios::binary);
    std::array<char, kWriteBlock> block{};
    while (drafted.read(block.data(), block.size()) || drafted.gcount() > 0)
      write(std::string_view(block.data(), drafted.gcount()));
  }
}

void AtomicFile::flush() {
  std::string bytes = std::exchange(waiting_, {});
  if (direct_ && ::isatty(descriptor_) != 0) bytes = printable_lines(bytes);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) fail();
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void AtomicFile::fail() const {
  throw Error("{}: cannot write: {}", name_.string(), std::generic_category().message(errno));
}

}  // namespace saccade
