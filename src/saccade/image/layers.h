#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "saccade/base/geometry.h"

// Layers of a small convolutional network in 16 or 8 bits. Their plain twin is ONNX Runtime.
//
// A feature map is a list of slabs. A slab holds 16 channels of every pixel, pixel by pixel, so joining maps costs
// nothing and the inner loops have constant strides.
namespace saccade::image {

/// A number in whichever 16-bit form the kernels in use keep it.
using Half = uint16_t;

inline constexpr int kSlabChannels = 16;
/// Layers work in tiles, and may read and write this many pixels past a slab's end.
inline constexpr size_t kSlabSlack = 16;
/// So many pixels of a layer's input stay in the first-level cache while every output slab is made from them.
inline constexpr size_t kStripPixels = 48;

/// Of a network's input: three colours, and the difference from a background.
inline constexpr int kMostPlanes = 4;

enum class Activation {
  kSilu,
  /// These two end a network, and write float32 slabs, which are twice as large.
  kNone,
  kSigmoid,
};

struct Filters {
  const Half* weights;  ///< [output slab][pair of inputs][16 outputs][2], from LayerKernels::pack
  const float* scales;  ///< Per output, from there too
  const float* biases;
};

struct Pointwise {
  std::span<const Half* const> inputs;
  std::span<Half* const> outputs;
  std::span<const Half* const> residuals;  ///< Added to the outputs; may be empty.
  Filters filters;
  Activation activation;
  size_t pixels;
  Half* scratch;  ///< A strip for each input.
};

/// A 1x1 convolution's filters for inputs that are rounded to bytes, each channel by its own calibrated range.
struct ByteFilters {
  /// `exact` and `exact_biases` are as for LayerKernels::pack. An input is about (its byte - zero) x step.
  ByteFilters(std::span<const float> exact, std::span<const float> exact_biases, std::span<const float> steps,
              std::span<const float> zero_points);

  std::vector<int8_t> weights;        ///< [8 outputs at a time][four inputs at a time][8][4]
  std::vector<float> scales, biases;  ///< Per output
  std::vector<float> gains, zeros;    ///< Per input
  std::vector<int32_t> weight_sums;   ///< Per output, for CPUs that multiply only signed bytes
};

/// A 6x6 convolution with stride 2, padding 2 and SiLU, from float planes to one slab.
struct Stem {
  const float* picture;
  int planes;       ///< Up to kMostPlanes.
  Size size;        ///< Of the picture; multiples of 32.
  Half* scratch;    ///< stem_scratch_size() elements, zero before the first call and used for nothing else.
  Filters filters;  ///< Its inputs go by channel, row and column.
  Half* output;

  /// In `scratch`, whose planes have a border of two pixels.
  [[nodiscard]] Half* padded_row(int channel, int y) const {
    return scratch + (ptrdiff_t{channel} * (size.height + 4) + y) * (size.width + 4);
  }
  /// How far each row of a filter's window is from its corner there.
  [[nodiscard]] std::array<ptrdiff_t, kMostPlanes * 6> window_rows() const {
    std::array<ptrdiff_t, kMostPlanes * 6> offsets{};
    for (int row = 0; row < planes * 6; ++row) offsets[row] = padded_row(row / 6, row % 6) - scratch;
    return offsets;
  }
};
inline size_t stem_scratch_size(Size size) {
  return kMostPlanes * Size{size.width + 4, size.height + 4}.area() + kSlabSlack;
}

struct LayerKernels {
  const char* precision;
  /// Writes as many elements as there are weights, and a scale for each output.
  void (*pack)(std::span<const float> weights, Half* packed, std::span<float> scales);
  void (*pointwise)(const Pointwise& layer);
  void (*stem)(const Stem& layer);
  /// 3x3 with padding 1 and SiLU, on one slab. `weights` is [9][16]. With stride 2, the sides must be even.
  void (*depthwise)(const Half* input, Size size, int stride, const float* weights, const float* biases, Half* output);
  /// The largest value within `radius` pixels each way.
  void (*max_pool)(const Half* input, Size size, int radius, Half* output);
  /// With SiLU. Null unless they are the int8 layers, which do all else in 16 bits.
  void (*byte_pointwise)(const Pointwise& layer, const ByteFilters& filters) = nullptr;
};

// Each gives nothing unless the CPU has its instructions.
std::optional<LayerKernels> bf16_layers();
std::optional<LayerKernels> int16_layers();
/// With VNNI or Arm's dot product, if that is allowed and the CPU has it.
std::optional<LayerKernels> int8_layers(bool vnni = true);

// These run anywhere, and are the ones used on Arm.
LayerKernels portable_layers();
LayerKernels portable_int8_layers(bool dot_product = true);

/// The fastest in 16 bits. Unless `at_any_speed`, nothing on a CPU where general runtimes may be faster still.
std::optional<LayerKernels> best_layers(bool at_any_speed = false);

/// A small whole number, in the form of these kernels' slabs.
Half half_of(int number, const LayerKernels& layers);

/// Repeats each pixel 2x2.
void upsample(const Half* input, Size size, Half* output);

}  // namespace saccade::image
