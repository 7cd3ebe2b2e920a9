#include "saccade/enhance/region_image.h"

#include <numeric>

#include "saccade/image/image_ops.h"

namespace saccade::enhance {

float RegionImage::at(Point point) const {
  const double x = std::clamp(point.x - region_.left, 0.0, region_.size.width - 1.001);
  const double y = std::clamp(point.y - region_.top, 0.0, region_.size.height - 1.001);
  const int column = static_cast<int>(x), line = static_cast<int>(y);
  const float* cell = row(line) + column;
  return image::bilinear(cell[0], cell[1], cell[stride_], cell[stride_ + 1], x - column, y - line);
}

void smooth(const Plane& plane, float gain, double blur, const XrayKernels& kernels, graph::Stripes& stripes,
            RegionImage& image) {
  const int reach = static_cast<int>(std::lround(2.4 * blur));
  std::vector<float> across, down;
  for (int k = -reach; k <= reach; ++k) across.push_back(std::exp(-k * k / (2 * blur * blur)));
  const float sum = std::reduce(across.begin(), across.end());
  for (float& weight : across) down.push_back(gain * (weight /= sum));

  const Region& region = image.region();
  const int first = std::max(region.left - reach, 0);
  const int count = std::min(region.left + region.size.width + reach, plane.size.width) - first;
  stripes.over(region.size.height, [&](int top, int end) {
    std::vector<float> padded(RegionImage::stride_for(count + 2 * reach));
    float* line = padded.data() + reach;
    std::vector<const uint16_t*> rows(down.size());
    std::vector<const float*> shifts(across.size());
    std::iota(shifts.begin(), shifts.end(), line + (region.left - first) - reach);
    for (int y = top; y < end; ++y) {
      for (int k = 0; k <= 2 * reach; ++k)
        rows[k] = wide_row(plane, std::clamp(region.top + y + k - reach, 0, plane.size.height - 1)) + first;
      kernels.mix_samples(rows, down.data(), count, line);
      std::fill_n(line - reach, reach, line[0]);
      std::fill_n(line + count, reach, line[count - 1]);
      kernels.mix_rows(shifts, across.data(), region.size.width, image.row(y));
    }
  });
}

float robust_deviation(std::vector<float>& magnitudes) {
  if (magnitudes.empty()) return 0;
  const auto middle = magnitudes.begin() + std::ssize(magnitudes) / 2;
  std::ranges::nth_element(magnitudes, middle);
  return 1.4826F * *middle;
}

}  // namespace saccade::enhance
