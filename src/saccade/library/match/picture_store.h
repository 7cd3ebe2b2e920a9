#pragma once

#include <cstdio>
#include <memory>

#include "saccade/library/match/picture.h"

namespace saccade::match {

/// A list of pictures of which only the first few megabytes stay in memory. The rest go into a nameless file in the
/// temporary folder, so that a long video takes little more memory than a short one. Calls throw if that is full.
class PictureStore {
 public:
  static constexpr size_t kUsualMemoryBytes = 16 << 20;  // ten minutes of a video's thumbnails

  explicit PictureStore(size_t memory_bytes) : free_memory_bytes_(memory_bytes) {}
  PictureStore() : PictureStore(kUsualMemoryBytes) {}

  void add(Picture picture);
  /// By one that takes as many bytes.
  void replace(size_t index, Picture picture);
  [[nodiscard]] Picture at(size_t index) const;

 private:
  struct Place {
    int64_t offset = 0;
    Size size;
    bool colour = false;
  };

  size_t free_memory_bytes_;
  std::vector<Picture> in_memory_;
  std::vector<Place> in_file_;
  int64_t file_bytes_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace saccade::match
