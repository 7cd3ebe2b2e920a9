#pragma once

#include <cstdint>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/kernels/frame_scaler.h"

namespace saccade::analytics {

/// Finds whatever differs from a fixed camera's background, in a thumbnail, with no idea of what it is.
class BlobFinder {
 public:
  std::vector<Detection> find(const Frame& frame);

 private:
  void match_exposure();
  void mark_foreground(Seconds step);
  std::vector<Detection> outline_blobs(Size frame);

  kernels::FrameScaler scaler_;
  Size size_;
  std::vector<float> picture_, background_;  ///< Three planes each.
  std::vector<float> noise_;
  std::vector<uint8_t> foreground_;
  Seconds time_{};
};

}  // namespace saccade::analytics
