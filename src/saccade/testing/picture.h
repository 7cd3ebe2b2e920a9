#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "saccade/base/frame.h"

namespace saccade::testing {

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

/// The frame as displayed, at `size`: all of R, then G, then B, from 0 to 1.
std::vector<float> rgb_of(const Frame& frame, Size size);

/// The mean absolute difference.
double difference(const std::vector<float>& a, const std::vector<float>& b);

}  // namespace saccade::testing
