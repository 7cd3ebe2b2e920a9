#pragma once

#include <optional>
#include <string>

#include "saccade/base/files.h"
#include "saccade/base/stop.h"

// What can be learnt of a user's file without decoding it.
namespace saccade::library {

struct FileFacts {
  int64_t bytes = 0;
  int64_t modified_ns = 0;
  uint64_t device = 0, inode = 0;  ///< Not stored, since they may differ at each mounting.

  [[nodiscard]] bool same_version(const FileFacts& other) const {
    return bytes == other.bytes && modified_ns == other.modified_ns;
  }
};

/// Of a file or a folder. Nothing if it cannot be reached.
std::optional<FileFacts> facts_of(const Path& path);

/// Of its length and of three small samples. Files that differ elsewhere share it, so same_bytes() has the last word.
std::string sampled_digest(const Path& file);

/// False too if either cannot be read, or on a stop.
bool same_bytes(const Path& a, const Path& b, const StopFlag* stop = nullptr);

/// The highest folder above `path` that is on the same device.
Path mount_of(const Path& path);

/// Absolute, and with links followed as far as it exists.
Path resolved(const Path& path);

/// Whether `path` is `folder` or lies below it. Both are resolved.
bool lies_in(const Path& path, const Path& folder);

}  // namespace saccade::library
