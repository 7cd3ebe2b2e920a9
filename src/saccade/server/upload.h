#pragma once

#include <cstdio>

#include "saccade/base/files.h"
#include "saccade/base/stop.h"
#include "saccade/net/http_server.h"

namespace saccade::server {

inline constexpr int64_t kLargestUpload = 4'000'000'000;

/// The size of a request's body. Refuses, without reading it, one that is too large or is not a plain file.
int64_t upload_size(const net::Request& request);

/// A request's body, in a temporary file. That has no name in any folder, so not even a crash leaves it behind.
class Upload {
 public:
  /// Reads the body. Throws HttpError if it is cut short, cannot be stored, or is no video or picture.
  Upload(const net::Request& request, const StopFlag& stop);

  /// Good only in this process.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// A message, with words for the path.
  [[nodiscard]] std::string without_path(std::string message) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string path_;
};

}  // namespace saccade::server
