#pragma once

#include <cstdint>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/image/warp.h"

namespace saccade::image {

/// A direction from the middle of a panorama: yaw turns right, and pitch looks up.
struct Heading {
  double yaw_degrees = 0, pitch_degrees = 0;
};

/// Cuts square, 90-degree, rectilinear views from 360-degree frames. For one thread at a time.
class CubeFaces {
 public:
  CubeFaces(std::vector<Heading> headings, int side);

  /// A view for each heading, in 8-bit RGB planes of its own, with the frame's time, duration and index.
  std::vector<Frame> project(const Frame& equirectangular);

 private:
  [[nodiscard]] WarpPlan plan_view(Heading heading) const;
  void load_panorama(const Frame& equirectangular);
  [[nodiscard]] Frame sample(const WarpPlan& plan) const;

  Size view_;
  Size panorama_;
  size_t stride_;
  std::vector<WarpPlan> plans_;
  FrameScaler scaler_;
  std::vector<uint32_t> pixels_;  ///< With a column and a row to spare, so that no place needs a test for the edge.
};

}  // namespace saccade::image
