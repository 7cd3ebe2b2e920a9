#pragma once

#include <cstdint>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/counting/motion/thumbnail.h"

namespace saccade::motion {

/// Finds whatever differs from a fixed camera's background, with no idea of what it is.
class BlobFinder {
 public:
  /// Otherwise the first picture is taken for it, and what stands there leaves a blob for some seconds.
  void set_background(const Thumbnail& background);
  std::vector<Detection> find(const Thumbnail& picture);

 private:
  Image<uint8_t> mark_foreground(const Thumbnail& picture, Seconds step);

  Image<float> background_;  ///< Three planes.
  Image<float> noise_;
  Seconds time_{};
};

}  // namespace saccade::motion
