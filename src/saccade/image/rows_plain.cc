#include <algorithm>
#include <cmath>

#include "saccade/image/rows.h"

namespace saccade::image {
namespace {

void blend_rows(const Plane& plane, bool wide, const Taps& taps, int begin, int end, float* out) {
  std::fill(out + begin, out + end, 0.0F);
  const uint8_t* row = plane.data + taps.first * plane.stride_bytes;
  for (const float weight : taps.weights) {
    for (int x = begin; x < end; ++x) out[x] += weight * (wide ? reinterpret_cast<const uint16_t*>(row)[x] : row[x]);
    row += plane.stride_bytes;
  }
}

// With one lane, each term is one tap.
void resample_row(const float* in, const ShufflePlan& plan, float* out) {
  const int samples = plan.lanes.empty() ? ShufflePlan::kGroup : 1;
  int term = 0;
  for (const int end : plan.term_ends) {
    std::fill_n(out, samples, 0.0F);
    for (; term < end; ++term) out[term % samples] += in[plan.offsets[term]] * plan.weights[term];
    out += samples;
  }
}

void mix_colours(InputRows in, const ColourMix& mix, size_t count, OutputRows out) {
  for (size_t x = 0; x < count; ++x) {
    const std::array<float, 3> pixel{in[0][x], in[1][x], in[2][x]};
    for (size_t c = 0; c < 3; ++c) {
      const auto& row = mix.matrix[c];
      const float value = row[0] * pixel[0] + row[1] * pixel[1] + row[2] * pixel[2] + mix.offset[c];
      out[c][x] = std::clamp(value, 0.0F, 1.0F) * mix.gain[c] + mix.bias[c];
    }
  }
}

void largest_difference(InputRows one, InputRows other, const Difference& difference, size_t count, float* out) {
  for (size_t x = 0; x < count; ++x) {
    float largest = 0;
    for (size_t c = 0; c < 3; ++c)
      largest = std::max(largest, std::abs(one[c][x] - std::min(other[c][x] * difference.gains[c], difference.most)));
    out[x] = std::min(difference.base + difference.factor * largest, difference.most);
  }
}

void pack_pixels(InputRows in, size_t count, uint32_t* out) {
  for (size_t x = 0; x < count; ++x) {
    out[x] = 0xFF;
    for (const float* channel : in) out[x] = out[x] << 8U | static_cast<uint32_t>(std::lrint(channel[x]));
  }
}

}  // namespace

RowKernels plain_kernels() { return {1, blend_rows, resample_row, mix_colours, largest_difference, pack_pixels}; }

}  // namespace saccade::image
