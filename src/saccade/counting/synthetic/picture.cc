#include "saccade/counting/synthetic/picture.h"

#include <algorithm>
#include <cmath>

namespace saccade::synthetic {

Picture::Picture(Size size, Rgb background) : size_(size), planes_(3 * size.area()) { fill(Box::of(size), background); }

void Picture::fill(const Box& box, Rgb colour) {
  const Box inside = intersection(box, Box::of(size_));
  if (inside.empty()) return;
  for (size_t c = 0; c < 3; ++c) {
    for (long y = std::lround(inside.top); y < std::lround(inside.bottom); ++y) {
      uint8_t* row = &planes_[c * size_.area() + y * size_.width];
      std::fill(row + std::lround(inside.left), row + std::lround(inside.right), std::lround(255 * colour[c]));
    }
  }
}

Frame Picture::frame() const {
  const auto pixels = std::make_shared<std::vector<uint8_t>>(planes_);
  Frame frame{.size = size_, .pixels = pixels};
  for (size_t c = 0; c < 3; ++c) frame.planes[c] = {&(*pixels)[c * size_.area()], size_.width, size_};
  return frame;
}

}  // namespace saccade::synthetic
