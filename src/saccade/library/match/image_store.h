#pragma once

#include <cstdio>
#include <memory>
#include <vector>

#include "saccade/image/image.h"

namespace saccade::match {

/// A list of images of which only the first few megabytes stay in memory. The rest go into a nameless file in the
/// temporary folder, so that a long video takes little more memory than a short one. Calls throw if that is full.
template <class Pixel>
class ImageStore {
 public:
  static constexpr size_t kUsualMemoryBytes = 16 << 20;  // ten minutes of a video's thumbnails

  explicit ImageStore(size_t memory_bytes) : free_memory_bytes_(memory_bytes) {}
  ImageStore() : ImageStore(kUsualMemoryBytes) {}

  void add(Image<Pixel> image);
  /// By one that has as many pixels.
  void replace(size_t index, Image<Pixel> image);
  [[nodiscard]] Image<Pixel> at(size_t index) const;
  [[nodiscard]] size_t count() const { return in_memory_.size() + in_file_.size(); }

 private:
  struct Place {
    int64_t offset = 0;
    Size size;
  };

  size_t free_memory_bytes_;
  std::vector<Image<Pixel>> in_memory_;
  std::vector<Place> in_file_;
  int64_t file_bytes_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace saccade::match
