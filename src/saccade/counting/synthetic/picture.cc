#include "saccade/counting/synthetic/picture.h"

namespace saccade::synthetic {

Picture::Picture(Size size, Rgb background) {
  for (size_t c = 0; c < 3; ++c) planes_[c] = filled<uint8_t>(size, std::lround(255 * background[c]));
}

void Picture::fill(const Box& box, Rgb colour) {
  const Box inside = intersection(box, Box::of(size_of(planes_[0])));
  if (inside.empty()) return;
  const long left = std::lround(inside.left), top = std::lround(inside.top);
  const long width = std::lround(inside.right) - left, height = std::lround(inside.bottom) - top;
  for (size_t c = 0; c < 3; ++c) planes_[c].block(top, left, height, width).fill(std::lround(255 * colour[c]));
}

}  // namespace saccade::synthetic
