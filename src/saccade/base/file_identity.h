#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/base/files.h"

// Which file a name leads to, and whether Saccade wrote it.
namespace saccade {

/// Absolute, with `..` and every link followed, even to a file that does not exist. It stops at an open descriptor,
/// which /dev/stdout and /dev/fd/N lead to, and gives that as /proc/PID/fd/N.
Path follow_links(const Path& path);

/// Whether a result of follow_links() is an open descriptor of any process.
bool is_descriptor(const Path& followed);

/// This process's descriptor that the name stands for: by number, or by being the file behind standard output or error.
std::optional<int> own_descriptor(const Path& path);

/// Two names lead to one file, present or future, if they share one of these.
std::vector<std::string> identity_keys(const Path& path);

/// Records a checksum of the file: in an extended attribute, or in the cache on a file system that has none.
void mark_as_own(const Path& file);

/// Whether the file was marked and has not changed since.
bool is_own(const Path& file);

}  // namespace saccade
