#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "saccade/base/geometry.h"

// Layers of a small convolutional network in bf16, for CPUs with AVX-512 BF16. Their plain twin is ONNX Runtime.
//
// A feature map is a list of slabs. A slab holds 16 channels of every pixel, pixel by pixel, so joining maps costs
// nothing and the inner loops have constant strides.
namespace saccade::kernels {

using Bf16 = uint16_t;

inline constexpr int kSlabChannels = 16;
/// Layers work in tiles, and may read and write this many pixels past a slab's end.
inline constexpr size_t kSlabSlack = 16;

/// No other function here may be called unless this is true.
bool layers_supported();

void to_bf16(std::span<const float> values, Bf16* out);

enum class Activation {
  kSilu,
  /// These two end a network, and write float32 slabs, which are twice as large.
  kNone,
  kSigmoid,
};

struct Pointwise {
  std::span<const Bf16* const> inputs;
  std::span<Bf16* const> outputs;
  std::span<const Bf16* const> residuals;  ///< Added to the outputs; may be empty.
  const Bf16* weights;                     ///< [output slab][input slab][8 pairs of inputs][16 outputs][2]
  const float* biases;
  Activation activation;
  size_t pixels;
};
void pointwise(const Pointwise& layer);

/// A 6x6 convolution with stride 2, padding 2 and SiLU, from three float planes to one slab.
struct Stem {
  const float* picture;
  Size size;            ///< Of the picture; multiples of 32.
  Bf16* scratch;        ///< stem_scratch_size() elements, zero before the first call and used for nothing else.
  const Bf16* weights;  ///< [channel][row][3 pairs of columns][16 outputs][2]
  const float* biases;
  Bf16* output;
};
inline size_t stem_scratch_size(Size size) { return 3 * Size{size.width + 4, size.height + 4}.area(); }
void stem(const Stem& layer);

/// 3x3 with padding 1 and SiLU, on one slab. `weights` is [9][16]. With stride 2, the sides must be even.
void depthwise(const Bf16* input, Size size, int stride, const float* weights, const float* biases, Bf16* output);

/// The largest value within `radius` pixels each way.
void max_pool(const Bf16* input, Size size, int radius, Bf16* output);

/// Repeats each pixel 2x2.
void upsample(const Bf16* input, Size size, Bf16* output);

}  // namespace saccade::kernels
