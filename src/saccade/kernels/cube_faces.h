#pragma once

#include <cstdint>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/kernels/frame_scaler.h"

namespace saccade::kernels {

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
  /// The top left of the four pixels of the panorama around a place, and how far past it the place is, in 256ths.
  struct Tap {
    uint32_t offset;
    uint16_t across, down;
  };

  [[nodiscard]] std::vector<Tap> plan_view(Heading heading) const;
  void load_panorama(const Frame& equirectangular);
  [[nodiscard]] Frame sample(const std::vector<Tap>& taps) const;

  Size view_;
  Size panorama_;
  size_t stride_;
  std::vector<std::vector<Tap>> plans_;
  FrameScaler scaler_;
  std::vector<uint32_t> pixels_;  ///< With a column and a row to spare, so that no tap needs a test for the edge.
};

}  // namespace saccade::kernels
