#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "saccade/base/frame.h"
#include "saccade/image/resample_plan.h"

// The inner loops of scaling, a row at a time. Each has a vector form, chosen for the CPU at run time, and a
// plain twin that tests hold it to.
namespace saccade::image {

/// Float rows given to these functions need this many spare elements at their end, unless stated.
inline constexpr size_t kRowSlack = 64;

/// output[c] = clamp(matrix[c] . input + offset[c], 0, 1) * gain[c] + bias[c]
struct ColourMix {
  std::array<std::array<float, 3>, 3> matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::array<float, 3> offset{};
  std::array<float, 3> gain{1, 1, 1};
  std::array<float, 3> bias{};
};

struct Difference {
  std::array<float, 3> gains{1, 1, 1};
  float base = 0, factor = 1, most = 1;
};

using InputRows = std::array<const float*, 3>;
using OutputRows = std::array<float*, 3>;

struct RowKernels {
  int lane_count;
  /// Sums the rows that `taps` names, over columns [begin, end), into out[begin, end).
  void (*blend_rows)(const Plane& plane, bool wide, const Taps& taps, int begin, int end, float* out);
  void (*resample_row)(const float* in, const ShufflePlan& plan, float* out);
  /// Writes exactly `count` elements of each output row.
  void (*mix_colours)(InputRows in, const ColourMix& mix, size_t count, OutputRows out);
  /// out = base + the largest of |one - min(other x gains, most)| x factor, up to `most`. Writes exactly `count`, and
  /// reads no more.
  void (*largest_difference)(InputRows one, InputRows other, const Difference& difference, size_t count, float* out);
  /// Rows of 0 to 255 become exactly `count` opaque 0xAARRGGBB pixels.
  void (*pack_pixels)(InputRows in, size_t count, uint32_t* out);
};

RowKernels vector_kernels();
RowKernels plain_kernels();

}  // namespace saccade::image
