#pragma once

#include <array>

#include "saccade/image/image.h"

namespace saccade::synthetic {

using Rgb = std::array<float, 3>;

/// An 8-bit RGB picture to paint rectangles on.
class Picture {
 public:
  Picture(Size size, Rgb background);
  void fill(const Box& box, Rgb colour);
  [[nodiscard]] Frame frame() const { return frame_of(planes_); }

 private:
  std::array<Image<uint8_t>, 3> planes_;
};

}  // namespace saccade::synthetic
