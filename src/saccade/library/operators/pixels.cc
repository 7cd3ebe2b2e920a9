#include "saccade/library/operators/pixels.h"

#include "saccade/image/image_ops.h"

namespace saccade::operators {
namespace {

/// Full-range BT.601, in 16-bit fixed point.
uint8_t weighted(uint32_t pixel, int red, int green, int blue, int offset) {
  const int sum = red * static_cast<int>(pixel >> 16U & 255U) + green * static_cast<int>(pixel >> 8U & 255U) +
                  blue * static_cast<int>(pixel & 255U);
  return (sum + offset * 65536 + 32767) / 65536;
}

}  // namespace

Size within_lines(Size size, int lines) {
  return scaled(size, std::min({1.0, 1.0 * lines / size.shorter(), 4.0 * lines / std::max(size.width, size.height)}));
}

Image<uint8_t> picture_of(const Frame& frame, Size size) { return image::luma_of(image::rendered(frame, size)); }

Frame shrunk(Frame frame, int lines) {
  const Size size = within_lines(frame.size, lines), half{(size.width + 1) / 2, (size.height + 1) / 2};
  if (size == frame.size) return frame;
  const auto bytes = std::make_shared<std::vector<uint8_t>>(size.area() + 2 * half.area());
  uint8_t *const luma = bytes->data(), *const blue = luma + size.area(), *const red = blue + half.area();
  const Image<uint32_t> whole = image::rendered(frame, size), halved = image::rendered(frame, half);
  std::ranges::transform(pixels_of(whole), luma, [](uint32_t pixel) { return weighted(pixel, 19595, 38470, 7471, 0); });
  const std::span<const uint32_t> colours = pixels_of(halved);
  std::ranges::transform(colours, blue, [](uint32_t pixel) { return weighted(pixel, -11059, -21709, 32768, 128); });
  std::ranges::transform(colours, red, [](uint32_t pixel) { return weighted(pixel, 32768, -27439, -5329, 128); });
  const auto chroma = [&](const uint8_t* data) {
    return Plane{data, half.width, half, 1.0 * half.width / size.width, 1.0 * half.height / size.height};
  };
  frame.planes = {Plane{luma, size.width, size}, chroma(blue), chroma(red)};
  frame.colour = {.matrix = ColourSpace::Matrix::kBt601};
  frame.orientation = {};
  frame.size = size;
  frame.pixels = bytes;
  return frame;
}

}  // namespace saccade::operators
