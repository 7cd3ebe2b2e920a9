#pragma once

#include <cstring>

#include "saccade/base/error.h"
#include "saccade/base/files.h"

namespace saccade {

/// A private folder that goes with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() : name_(std::filesystem::temp_directory_path() / "saccade-XXXXXX") {
    if (mkdtemp(name_.data()) == nullptr) throw Error("{}: {}", name_, std::strerror(errno));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(name_, ignored);
  }

  Path operator/(const char* file) const { return Path(name_) / file; }

 private:
  std::string name_;
};

}  // namespace saccade
