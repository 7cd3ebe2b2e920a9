#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "saccade/base/frame.h"

namespace saccade::synthetic {

using Rgb = std::array<float, 3>;

/// An 8-bit RGB picture to paint rectangles on.
class Picture {
 public:
  Picture(Size size, Rgb background);
  void fill(const Box& box, Rgb colour);
  [[nodiscard]] Frame frame() const;

 private:
  Size size_;
  std::vector<uint8_t> planes_;
};

}  // namespace saccade::synthetic
