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

/// A file that takes its name, whole, on commit(). Without a commit, whatever had the name stays.
/// Devices and pipes, which cannot be replaced, are written directly.
class AtomicFile {
 public:
  /// Throws at once if the file cannot be created, so that no work is lost to a mistyped folder.
  explicit AtomicFile(Path target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// For libraries that write by name.
  [[nodiscard]] const Path& draft() const { return draft_; }
  [[nodiscard]] const Path& name() const { return name_; }
  void commit();

 private:
  [[noreturn]] void fail() const;

  Path name_;
  Path target_;  ///< `name_` with links followed.
  Path draft_;
  std::ofstream stream_;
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
