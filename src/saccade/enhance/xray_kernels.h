#pragma once

#include <span>

#include "saccade/base/frame.h"

// The inner loops of stent enhancement, a row at a time, in vector form and as plain twins.
namespace saccade::enhance {

/// Float rows are read and written up to the next multiple of this. 16-bit rows are not.
inline constexpr int kXrayBlock = 16;

/// Evenly spaced points on a line through a plane of 16 bits, in its pixels, whose centres are whole numbers.
struct SamplingLine {
  float x = 0, y = 0;
  float step_x = 0, step_y = 0;
  float gain = 1, bias = 0;  ///< Applied to what is sampled.
};

struct XrayKernels {
  /// out[x] = the sum of weights[k] x rows[k][x].
  void (*mix_samples)(std::span<const uint16_t* const> rows, const float* weights, int count, float* out);
  void (*mix_rows)(std::span<const float* const> rows, const float* weights, int count, float* out);
  /// The highest mean of two opposite neighbours: the level of any line or edge that runs through x.
  void (*ridge_row)(const float* in, std::span<const ptrdiff_t> offsets, int count, float* out);
  /// The first x from `from` at which in[x] - ground[x] is over `least`, or `count`.
  int (*next_above)(const float* in, const float* ground, float least, int from, int count);
  /// Adds Catmull-Rom samples to running means, where they lie inside the plane. Each mean forgets its oldest samples
  /// once it has `memory` of them.
  void (*integrate_row)(const Plane& plane, const SamplingLine& line, float memory, int count, float* means,
                        float* samples);
  /// Twice as many Catmull-Rom samples, through the curve 32767.5 x (1 + t / sqrt(1 + t x t)). `count` is a multiple of
  /// the block, and `in` has two more values at each end.
  void (*zoom_row)(const float* in, int count, uint16_t* out);
};

XrayKernels vector_xray_kernels();
XrayKernels plain_xray_kernels();

/// Catmull-Rom's weights for the samples at -1, 0, 1 and 2, at `t` from 0 to 1.
constexpr std::array<float, 4> cubic_weights(float t) {
  return {t * (t * (1 - t / 2) - 0.5F), t * t * (1.5F * t - 2.5F) + 1, t * (t * (2 - 1.5F * t) + 0.5F),
          t * t * (t - 1) / 2};
}

}  // namespace saccade::enhance
