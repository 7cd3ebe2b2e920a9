#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>

namespace saccade {

using Path = std::filesystem::path;

/// The whole file. Throws if it cannot be read or is over `limit_bytes`.
std::string read_file(const Path& path, size_t limit_bytes);

/// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);

/// Where Saccade keeps what it can fetch or compute again: $XDG_CACHE_HOME/saccade or ~/.cache/saccade.
Path cache_folder();

/// Whether writing to one path would replace the other, through links or not.
bool same_file(const Path& a, const Path& b);

/// Whether it exists, and this user may not write it or nobody is meant to.
bool is_read_only(const Path& file);

/// A file that takes its name, whole, on commit(). Without a commit, whatever had the name stays. It gets the owner
/// and permissions of a file that it replaces. Devices, pipes and open descriptors such as /dev/stdout are added to.
/// Whether a user's file may be replaced at all is for an OutputGuard to say first.
class AtomicFile {
 public:
  enum class Mark { kOwn, kNone };  ///< Whether is_own() will know it.

  /// Throws at once if the file cannot be created, so that no work is lost to a mistyped folder.
  explicit AtomicFile(Path target, Mark mark = Mark::kOwn);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// After commit(), it adds to the file at once, as to a log.
  void write(std::string_view bytes);
  /// A regular file, for libraries that write by name.
  const Path& draft();
  [[nodiscard]] const Path& name() const { return name_; }
  void commit();

 private:
  void flush();
  [[noreturn]] void fail() const;

  Path name_;
  Path target_;  ///< `name_` with links followed.
  Mark mark_;
  Path draft_;
  int descriptor_ = -1;
  bool direct_ = true;  ///< Whether the descriptor is the target's, not the draft's.
  std::string waiting_;
};

/// Held by one process at a time, and let go even if that is killed.
class FileLock {
 public:
  /// Throws `refusal` if another holds it.
  FileLock(const Path& path, const std::string& refusal);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

void write_file(const Path& path, std::string_view bytes);

}  // namespace saccade
