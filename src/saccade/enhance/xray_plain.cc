#include "saccade/enhance/xray_kernels.h"
#include "saccade/image/image.h"

namespace saccade::enhance {
namespace {

template <class Sample>
void plain_mix(std::span<const Sample* const> rows, const float* weights, int count, float* out) {
  for (int x = 0; x < count; ++x) {
    out[x] = 0;
    for (size_t k = 0; k < rows.size(); ++k) out[x] += weights[k] * rows[k][x];
  }
}

void plain_ridge_row(const float* in, std::span<const ptrdiff_t> offsets, int count, float* out) {
  for (int x = 0; x < count; ++x) {
    out[x] = -HUGE_VALF;
    for (const ptrdiff_t offset : offsets) out[x] = std::max(out[x], (in[x + offset] + in[x - offset]) / 2);
  }
}

int plain_next_above(const float* in, const float* ground, float least, int from, int count) {
  while (from < count && in[from] - ground[from] <= least) ++from;
  return from;
}

void plain_integrate_row(const Plane& plane, const SamplingLine& line, float memory, int count, float* means,
                         float* samples) {
  for (int i = 0; i < count; ++i) {
    const float x = line.x + i * line.step_x;
    const float y = line.y + i * line.step_y;
    if (x < 1 || y < 1 || x >= plane.size.width - 2 || y >= plane.size.height - 2) continue;
    const int column = static_cast<int>(x), row = static_cast<int>(y);
    const auto across = cubic_weights(x - column), down = cubic_weights(y - row);
    float value = 0;
    for (int j = 0; j < 4; ++j) {
      const uint16_t* taps = wide_row(plane, row + j - 1) + column - 1;
      for (int k = 0; k < 4; ++k) value += down[j] * across[k] * taps[k];
    }
    samples[i] = std::min(samples[i] + 1, memory);
    means[i] += (value * line.gain + line.bias - means[i]) / samples[i];
  }
}

void plain_zoom_row(const float* in, int count, uint16_t* out) {
  for (int x = 0; x < 2 * count; ++x) {
    const float* first = in + x / 2 + x % 2 - 2;
    const auto weights = cubic_weights(x % 2 == 0 ? 0.75F : 0.25F);
    float t = 0;
    for (int k = 0; k < 4; ++k) t += weights[k] * first[k];
    out[x] = static_cast<uint16_t>(std::lround(32767.5F * (1 + t / std::sqrt(1 + t * t))));
  }
}

}  // namespace

XrayKernels plain_xray_kernels() {
  return {plain_mix<uint16_t>, plain_mix<float>,    plain_ridge_row,
          plain_next_above,    plain_integrate_row, plain_zoom_row};
}

}  // namespace saccade::enhance
