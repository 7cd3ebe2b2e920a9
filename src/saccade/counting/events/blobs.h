#pragma once

#include <cstdint>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/counting/events/thumbnail.h"

namespace saccade::events {

/// Finds whatever differs from a fixed camera's background, with no idea of what it is.
class BlobFinder {
 public:
  std::vector<Detection> find(const Thumbnail& picture);

 private:
  Image<uint8_t> mark_foreground(const Thumbnail& picture, Seconds step);

  Image<float> background_;  ///< Three planes.
  std::vector<float> noise_;
  Seconds time_{};
};

}  // namespace saccade::events
