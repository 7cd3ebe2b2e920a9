#include "saccade/library/index/current_base.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "saccade/library/index/packing.h"

namespace saccade::index {
namespace {

std::array<int64_t, 4> stamp_of(const Path& file) {
  struct stat facts{};
  if (::stat(file.c_str(), &facts) != 0) return {};
  return {static_cast<int64_t>(facts.st_ino), facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec};
}

}  // namespace

void CurrentBase::follow_file() {
  const auto stamp = stamp_of(spec_.base);
  if (stamp == stamp_) return;
  stamp_ = stamp;
  reader_.reset();
  mapping_.reset();
  problem_.clear();
  try {
    open();
  } catch (const LostBase& reason) {
    reject(reason);
  }
}

void CurrentBase::open() {
  const auto unreadable = [&](int cause) {
    return LostBase("{}: {}", spec_.base.string(), std::generic_category().message(cause));
  };
  const int descriptor = ::open(spec_.base.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 && errno == ENOENT) return;
  if (descriptor < 0) throw unreadable(errno);
  struct stat facts{};
  const size_t size = ::fstat(descriptor, &facts) == 0 ? facts.st_size : 0;
  void* const address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  const int cause = errno;
  ::close(descriptor);
  if (size == 0) throw LostBase("{}: is empty", spec_.base.string());
  if (address == MAP_FAILED) throw unreadable(cause);
  mapping_.reset(address, [size](void* start) { ::munmap(start, size); });
  reader_.emplace(std::string_view(static_cast<const char*>(address), size), spec_);
}

BaseReader* CurrentBase::usable_with(const VectorTable& table) {
  if (!reader_) return nullptr;
  // A database that was restored from a backup lacks the base's last id, and in time gives it to another vector.
  const Coverage& coverage = reader_->coverage();
  const auto last = table.find(coverage.last_id);
  const bool fits = last ? checksum(*last) == coverage.last_checksum : coverage.last_id <= table.last_issued();
  problem_ = fits ? "" : std::format("{}: holds vectors that the database never had", spec_.base.string());
  return fits ? &*reader_ : nullptr;
}

void CurrentBase::reject(const LostBase& reason) {
  reader_.reset();
  mapping_.reset();
  problem_ = reason.what();
}

}  // namespace saccade::index
