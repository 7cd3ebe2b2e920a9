#include "saccade/library/signs/tensor.h"

#include "saccade/image/frame_scaler.h"

namespace saccade::signs {

std::array<Image<float>, 3> colours_of(const Frame& frame, const Box& region, Size size, std::optional<float> outside) {
  const double across = region.width() / size.width, down = region.height() / size.height;
  const Box whole = Box::of(frame.size).moved({-region.left, -region.top}).stretched(1 / across, 1 / down);
  const int left = std::clamp<int>(std::ceil(whole.left - 0.01), 0, size.width - 1);
  const int top = std::clamp<int>(std::ceil(whole.top - 0.01), 0, size.height - 1);
  const int right = std::clamp<int>(whole.right + 0.01, left + 1, size.width);
  const int bottom = std::clamp<int>(whole.bottom + 0.01, top + 1, size.height);
  std::array<Image<float>, 3> colours;
  colours.fill(Image<float>::Constant(size.height, size.width, outside.value_or(0)));
  const Box shown = Box{left * across, top * down, right * across, bottom * down}.moved({region.left, region.top});
  image::FrameScaler().scale(frame, shown,
                             {{right - left, bottom - top},
                              {&colours[0](top, left), &colours[1](top, left), &colours[2](top, left)},
                              static_cast<size_t>(size.width)});
  if (outside) return colours;
  for (Image<float>& colour : colours) {
    for (int x = 0; x < size.width; ++x)
      if (x < left || x >= right) colour.col(x) = colour.col(std::clamp(x, left, right - 1));
    for (int y = 0; y < size.height; ++y)
      if (y < top || y >= bottom) colour.row(y) = colour.row(std::clamp(y, top, bottom - 1));
  }
  return colours;
}

Tensor tensor_of(std::span<const Frame> layers, const Box& region, Size size) {
  const auto [width, height] = size;
  const double across = region.width() / width, down = region.height() / height;
  Tensor tensor{Image<float>::Zero(height, width), Image<float>::Zero(height, width),
                Image<float>::Zero(height, width)};
  const Box wider{region.left - across, region.top - down, region.right + across, region.bottom + down};
  for (const Frame& layer : layers) {
    for (const Image<float>& colour : colours_of(layer, wider, {width + 2, height + 2})) {
      for (int y = 0; y < height; ++y) {
        const float *above = &colour(y, 0), *row = &colour(y + 1, 0), *below = &colour(y + 2, 0);
        float *cosine = &tensor.cosine(y, 0), *sine = &tensor.sine(y, 0), *energy = &tensor.energy(y, 0);
        for (int x = 0; x < width; ++x) {
          const float falling = below[x + 2] - above[x], rising = above[x + 2] - below[x];
          const float dx = 2 * (row[x + 2] - row[x]) + falling + rising;
          const float dy = 2 * (below[x + 1] - above[x + 1]) + falling - rising;
          cosine[x] += dx * dx - dy * dy;
          sine[x] += 2 * dx * dy;
          energy[x] += dx * dx + dy * dy;
        }
      }
    }
  }
  return tensor;
}

}  // namespace saccade::signs
