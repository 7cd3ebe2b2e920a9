#pragma once

#include <set>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/stop.h"

namespace saccade::library {

/// Finds videos and pictures by their endings. It follows links, and passes over what is hidden and the thumbnail and
/// waste folders of file servers.
class FileWalker {
 public:
  explicit FileWalker(const StopFlag* stop = nullptr) : stop_(stop) {}

  /// Those at or below the resolved `path` that it has not given before, resolved and in order of name. A file that is
  /// named itself may have any ending.
  std::vector<Path> files_in(const Path& path);

  std::vector<std::string> warnings;
  std::set<Path> linked;  ///< What the links that it met lead to.

 private:
  void enter(const Path& folder, std::vector<Path>& files);

  const StopFlag* stop_;
  std::set<Path> seen_;
};

}  // namespace saccade::library
