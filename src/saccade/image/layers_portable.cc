// The layers for any CPU with 128-bit vectors, shaped for the 32 registers of NEON. Slabs and weights hold float16, and
// sums are in float32, which Arm's cores multiply at least as fast as 16-bit integers.
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "saccade/image/layers.h"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace saccade::image::portable {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::Full128<float> kFloats;
constexpr hn::Full128<int32_t> kInts;
constexpr hn::Full128<int16_t> kShorts;
constexpr hn::Full128<int8_t> kBytes;
constexpr hn::Full128<hwy::float16_t> kHalves;
using Floats = hn::Vec128<float>;
using Ints = hn::Vec128<int32_t>;

constexpr int kLanes = 4;
/// A tile is so many outputs of so many pixels, whose sums take half of the registers.
constexpr int kTileOutputs = 8;
constexpr int kTilePixels = 8;
constexpr size_t kStripLength = kStripPixels * kSlabChannels;
constexpr int kStemSide = 6;

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }

/// Half of a pixel's channels.
struct Eight {
  Floats low, high;

  static HWY_INLINE Eight load(const float* from) {
    return {hn::LoadU(kFloats, from), hn::LoadU(kFloats, from + kLanes)};
  }
  static HWY_INLINE Eight load(const Half* from) {
    const auto halves = hn::BitCast(kHalves, hn::LoadU(hn::Full128<Half>(), from));
    return {hn::PromoteLowerTo(kFloats, halves), hn::PromoteUpperTo(kFloats, halves)};
  }
  HWY_INLINE void store(float* to) const {
    hn::StoreU(low, kFloats, to);
    hn::StoreU(high, kFloats, to + kLanes);
  }
  HWY_INLINE void store(Half* to) const {
    const hn::Full64<hwy::float16_t> four;
    const auto halves = hn::Combine(kHalves, hn::DemoteTo(four, high), hn::DemoteTo(four, low));
    hn::StoreU(hn::BitCast(hn::Full128<Half>(), halves), hn::Full128<Half>(), to);
  }
};

HWY_INLINE Eight multiply_add(Eight a, Eight b, Eight sum) {
  return {hn::MulAdd(a.low, b.low, sum.low), hn::MulAdd(a.high, b.high, sum.high)};
}

/// 1 + e^x for x >= 0, with the same cubic as for AVX2.
HWY_INLINE Floats one_plus_exp(Floats x) {
  Floats root = hn::MulAdd(x, all(0.0046213F), all(0.0258241F));
  root = hn::MulAdd(x, hn::MulAdd(x, root, all(0.2536747F)), all(1));
  root *= root;
  return hn::MulAdd(root, root, all(1));
}
HWY_INLINE Floats sigmoid(Floats x) {
  const Floats low = all(1) / one_plus_exp(hn::Abs(x));
  return hn::IfNegativeThenElse(x, low, all(1) - low);
}
/// NEON's estimate of a reciprocal has 8 bits, which leaves this right to 0.002.
HWY_INLINE Floats silu(Floats x) {
  const Floats size = hn::Abs(x);
  return hn::NegMulAdd(size, hn::ApproximateReciprocal(one_plus_exp(size)), hn::Max(x, all(0)));
}
HWY_INLINE Eight silu(Eight x) { return {silu(x.low), silu(x.high)}; }

/// Room for floats, until this thread asks again.
float* spare_floats(size_t count) {
  thread_local std::vector<float> floats;
  floats.resize(std::max(floats.size(), count));
  return floats.data();
}

void widen(const Half* from, size_t count, float* to) {
  for (size_t at = 0; at < count; at += 2 * kLanes) Eight::load(from + at).store(to + at);
}

struct Tile {
  Eight sums[kTilePixels];

  HWY_INLINE Tile() {
#pragma GCC unroll 8
    for (Eight& sum : sums) sum = {all(0), all(0)};
  }

  /// Takes in one lane of `inputs`. NEON multiplies by a lane as fast as by a whole vector.
  template <int kLane>
  HWY_INLINE void add(int pixel, Floats inputs, Eight weights) {
    const Floats input = hn::Broadcast<kLane>(inputs);
    sums[pixel] = multiply_add(weights, {input, input}, sums[pixel]);
  }
};

/// Writes a tile's sums as the eight outputs from `first`, at an element of their slab.
class Finish {
 public:
  Finish(const float* scales, const float* biases, size_t first)
      : scale_(Eight::load(scales + first)), bias_(Eight::load(biases + first)), lane_(first % kSlabChannels) {}

  HWY_INLINE void with_silu(const Tile& tile, const Half* residual, Half* output, size_t at) const {
#pragma GCC unroll 8
    for (int p = 0; p < kTilePixels; ++p) {
      const size_t place = at + lane_ + p * kSlabChannels;
      Eight result = silu(multiply_add(tile.sums[p], scale_, bias_));
      if (residual != nullptr) {
        const Eight added = Eight::load(residual + place);
        result = {result.low + added.low, result.high + added.high};
      }
      result.store(output + place);
    }
  }

  HWY_INLINE void as_floats(const Tile& tile, Activation activation, Half* output, size_t at) const {
#pragma GCC unroll 8
    for (int p = 0; p < kTilePixels; ++p) {
      Eight result = multiply_add(tile.sums[p], scale_, bias_);
      if (activation == Activation::kSigmoid) result = {sigmoid(result.low), sigmoid(result.high)};
      result.store(reinterpret_cast<float*>(output) + at + lane_ + p * kSlabChannels);
    }
  }

 private:
  Eight scale_, bias_;
  size_t lane_;
};

const Half* residual_of(const Pointwise& layer, size_t slab) {
  return layer.residuals.empty() ? nullptr : layer.residuals[slab];
}

/// As [8 outputs at a time][input][8], each filter divided by its largest weight so that small ones keep their bits.
void pack(std::span<const float> weights, Half* packed, std::span<float> scales) {
  const size_t inputs = weights.size() / scales.size();
  for (size_t output = 0; output < scales.size(); ++output) {
    const float* first = &weights[output / kSlabChannels * kSlabChannels * inputs + output % kSlabChannels * 2];
    const auto weight = [&](size_t input) { return first[input / 2 * 2 * kSlabChannels + input % 2]; };
    scales[output] = 1e-20F;
    for (size_t input = 0; input < inputs; ++input) scales[output] = std::max(scales[output], std::abs(weight(input)));
    for (size_t input = 0; input < inputs; ++input) {
      packed[(output / kTileOutputs * inputs + input) * kTileOutputs + output % kTileOutputs] =
          hwy::BitCastScalar<Half>(hwy::F16FromF32(weight(input) / scales[output]));
    }
  }
}

void pointwise(const Pointwise& layer) {
  const size_t length = layer.pixels * kSlabChannels, slabs = layer.inputs.size();
  const size_t tile_weights = slabs * kSlabChannels * kTileOutputs;
  float* const strips = spare_floats(slabs * kStripLength + tile_weights);
  float* const widened = strips + slabs * kStripLength;
  for (size_t begin = 0; begin < length; begin += kStripLength) {
    const size_t end = std::min(begin + kStripLength, length);
    for (size_t slab = 0; slab < slabs; ++slab)
      widen(layer.inputs[slab] + begin, end - begin, strips + slab * kStripLength);
    for (size_t first = 0; first < layer.outputs.size() * kSlabChannels; first += kTileOutputs) {
      widen(layer.filters.weights + first / kTileOutputs * tile_weights, tile_weights, widened);
      for (size_t at = begin; at < end; at += kTilePixels * kSlabChannels) {
        Tile tile;
        const float* weights = widened;
        for (const float* strip = strips + at - begin; strip < widened; strip += kStripLength) {
#pragma GCC unroll 1
          for (int channel = 0; channel < kSlabChannels; channel += kLanes, weights += kLanes * kTileOutputs) {
            const Eight factors[kLanes] = {Eight::load(weights), Eight::load(weights + 8), Eight::load(weights + 16),
                                           Eight::load(weights + 24)};
#pragma GCC unroll 8
            for (int p = 0; p < kTilePixels; ++p) {
              const Floats inputs = hn::LoadU(kFloats, strip + p * kSlabChannels + channel);
              tile.add<0>(p, inputs, factors[0]);
              tile.add<1>(p, inputs, factors[1]);
              tile.add<2>(p, inputs, factors[2]);
              tile.add<3>(p, inputs, factors[3]);
            }
          }
        }
        const Finish finish(layer.filters.scales, layer.filters.biases, first);
        const size_t slab = first / kSlabChannels;
        if (layer.activation == Activation::kSilu) {
          finish.with_silu(tile, residual_of(layer, slab), layer.outputs[slab], at);
        } else {
          finish.as_floats(tile, layer.activation, layer.outputs[slab], at);
        }
      }
    }
  }
}

/// Takes in one row of each pixel's window. The windows start two columns apart.
HWY_INLINE void add_stem_row(Tile& tile, const float* row, const float* weights) {
#pragma GCC unroll 3
  for (int column = 0; column < kStemSide; column += 2, weights += 2 * kTileOutputs) {
    const Eight left = Eight::load(weights), right = Eight::load(weights + kTileOutputs);
#pragma GCC unroll 4
    for (int p = 0; p < kTilePixels; p += 2) {
      const Floats inputs = hn::LoadU(kFloats, row + 2 * p + column);
      tile.add<0>(p, inputs, left);
      tile.add<2>(p + 1, inputs, left);
      tile.add<1>(p, inputs, right);
      tile.add<3>(p + 1, inputs, right);
    }
  }
}

void stem(const Stem& layer) {
  const auto [width, height] = layer.size;
  const size_t rows = layer.planes * kStemSide, row_length = width + 4, tile_weights = rows * kStemSide * kTileOutputs;
  float* const window = spare_floats(rows * row_length + 2 * tile_weights);
  float* const weights = window + rows * row_length;
  std::fill(window, weights, 0.0F);
  widen(layer.filters.weights, 2 * tile_weights, weights);
  for (int y = 0; y < height; y += 2) {
    for (size_t row = 0; row < rows; ++row) {
      const ptrdiff_t plane = row / kStemSide, source = y - 2 + static_cast<int>(row % kStemSide);
      float* to = window + row * row_length + 2;
      if (source < 0 || source >= height) {
        std::fill_n(to, width, 0.0F);
      } else {
        std::copy_n(layer.picture + (plane * height + source) * width, width, to);
      }
    }
    for (int x = 0; x < width; x += 2 * kTilePixels) {
      const float* next = weights;
      for (size_t first = 0; first < kSlabChannels; first += kTileOutputs) {
        Tile tile;
        for (size_t row = 0; row < rows; ++row, next += kStemSide * kTileOutputs)
          add_stem_row(tile, window + row * row_length + x, next);
        Finish(layer.filters.scales, layer.filters.biases, first)
            .with_silu(tile, nullptr, layer.output, (ptrdiff_t{y / 2} * width + x) / 2 * kSlabChannels);
      }
    }
  }
}

/// One row of eight channels. What column x gives as the left, middle and right of a window is summed as it is loaded.
template <int kStride>
HWY_INLINE void depthwise_row(const std::array<const Half*, 3>& rows, int width, const Eight (&factors)[3][3],
                              const float* bias, float* sums) {
  Eight left, middle = Eight::load(bias), right = middle;
  for (int x = 0; x < width; x += kStride) {
#pragma GCC unroll 2
    for (int step = 0; step < kStride; ++step) {
      const bool centre = step == 0, beside = step == kStride - 1;  // of a window that is wanted
      left = Eight::load(bias);
#pragma GCC unroll 3
      for (int row = 0; row < 3; ++row) {
        const Eight input = Eight::load(rows[row] + (x + step) * kSlabChannels);
        if (beside) left = multiply_add(input, factors[row][0], left);
        if (centre) middle = multiply_add(input, factors[row][1], middle);
        if (beside) right = multiply_add(input, factors[row][2], right);
      }
      if (beside && x + step > 0) right.store(sums + (x + step - 1) / kStride * kSlabChannels);
      right = middle;
      middle = left;
    }
  }
  if (kStride == 1) right.store(sums + (width - 1) * kSlabChannels);
}

/// The weights fill the registers, so SiLU has a pass of its own over each row.
template <int kStride>
void depthwise_rows(const Half* input, Size size, const float* weights, const float* biases, Half* output) {
  const ptrdiff_t row_length = size.width * kSlabChannels;
  float* const sums = spare_floats(row_length);
  for (int y = 0; y < size.height; y += kStride, output += row_length / kStride) {
    for (int first = 0; first < kSlabChannels; first += 2 * kLanes) {
      std::array<const Half*, 3> rows{};
      Eight factors[3][3];
#pragma GCC unroll 9
      for (int i = 0; i < 9; ++i) {
        const int row = std::clamp(y + i / 3 - 1, 0, size.height - 1);
        const bool beyond_edge = row != y + i / 3 - 1;
        rows[i / 3] = input + row * row_length + first;
        factors[i / 3][i % 3] = beyond_edge ? Eight{all(0), all(0)} : Eight::load(weights + i * kSlabChannels + first);
      }
      depthwise_row<kStride>(rows, size.width, factors, biases + first, sums + first);
    }
#pragma GCC unroll 2
    for (ptrdiff_t at = 0; at < row_length / kStride; at += 2 * kLanes) silu(Eight::load(sums + at)).store(output + at);
  }
}

void depthwise(const Half* input, Size size, int stride, const float* weights, const float* biases, Half* output) {
  (stride == 1 ? depthwise_rows<1> : depthwise_rows<2>)(input, size, weights, biases, output);
}

/// Down the columns first, and then along that row.
void max_pool(const Half* input, Size size, int radius, Half* output) {
  const ptrdiff_t row_length = size.width * kSlabChannels;
  float* const row = spare_floats(row_length);
  const auto largest = [radius](const auto* line, int centre, int count, ptrdiff_t stride) HWY_ATTR {
    Eight most{all(-HUGE_VALF), all(-HUGE_VALF)};
    for (int i = std::max(centre - radius, 0); i <= std::min(centre + radius, count - 1); ++i) {
      const Eight next = Eight::load(line + i * stride);
      most = {hn::Max(most.low, next.low), hn::Max(most.high, next.high)};
    }
    return most;
  };
  for (int y = 0; y < size.height; ++y, output += row_length) {
    for (int at = 0; at < row_length; at += 2 * kLanes) largest(input + at, y, size.height, row_length).store(row + at);
    for (int at = 0; at < row_length; at += 2 * kLanes)
      largest(row + at % kSlabChannels, at / kSlabChannels, size.width, kSlabChannels).store(output + at);
  }
}

// 1x1 convolutions in 8 bits. Arm multiplies bytes of one kind only, so the inputs have this taken off to make them
// signed, and each sum has as many times its weights added back.
constexpr int kByteOffset = 128;

void strip_to_bytes(const Pointwise& layer, const ByteFilters& filters, size_t begin, size_t end, int8_t* strip) {
  const auto load_zeros = [](const float* from) HWY_ATTR {
    const Eight zeros = Eight::load(from);
    return Eight{zeros.low - all(kByteOffset), zeros.high - all(kByteOffset)};
  };
  const auto shorts = [](const Half* from, Eight gain, Eight zero) HWY_ATTR {
    const Eight scaled = multiply_add(Eight::load(from), gain, zero);
    return hn::OrderedDemote2To(kShorts, hn::NearestInt(scaled.low), hn::NearestInt(scaled.high));
  };
  for (size_t slab = 0; slab < layer.inputs.size(); ++slab, strip += kStripLength) {
    const float *gains = &filters.gains[slab * kSlabChannels], *zeros = &filters.zeros[slab * kSlabChannels];
    const Eight low_gain = Eight::load(gains), high_gain = Eight::load(gains + 8);
    const Eight low_zero = load_zeros(zeros), high_zero = load_zeros(zeros + 8);
    const Half* input = layer.inputs[slab];
    for (size_t at = begin; at < end; at += kSlabChannels) {
      hn::StoreU(hn::OrderedDemote2To(kBytes, shorts(input + at, low_gain, low_zero),
                                      shorts(input + at + 8, high_gain, high_zero)),
                 kBytes, strip + at - begin);
    }
  }
}

using ByteSums = Ints[kTilePixels][2];
constexpr size_t kSlabBytes = kSlabChannels * kTileOutputs;  // of a tile's weights

/// For Cortex-A53 and A72. Two products of bytes fit 16 bits, and neighbouring pairs are then added in 32.
void sum_by_widening(const int8_t* strips, size_t slabs, const int8_t* weights, ByteSums& sums) {
  constexpr int kPixels = 4;  // each has twice the sums, until the end
  const auto eight = [](const int8_t* from)
                         HWY_ATTR { return hn::PromoteTo(kShorts, hn::LoadU(hn::Full64<int8_t>(), from)); };
  const auto four_twice = [](const int8_t* from) HWY_ATTR {
    int32_t four = 0;
    hwy::CopyBytes<sizeof four>(from, &four);
    return hn::PromoteTo(kShorts, hn::BitCast(hn::Full64<int8_t>(), hn::Set(hn::Full64<int32_t>(), four)));
  };
  for (int first = 0; first < kTilePixels; first += kPixels) {
    Ints pairs[kPixels][4];
#pragma GCC unroll 16
    for (int i = 0; i < 4 * kPixels; ++i) pairs[i / 4][i % 4] = hn::Zero(kInts);
#pragma GCC unroll 1
    for (size_t part = 0; part < 2 * slabs; ++part) {  // of eight inputs
      const int8_t* pixel = strips + part / 2 * kStripLength + part % 2 * 8 + first * kSlabChannels;
      const int8_t* next = weights + part * kSlabBytes / 2;
#pragma GCC unroll 4
      for (int p = 0; p < kPixels; ++p, pixel += kSlabChannels) {
        const auto a = four_twice(pixel), b = four_twice(pixel + 4);
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i)  // of two outputs
          pairs[p][i] += hn::SumsOf2(hn::MulAdd(eight(next + 8 * i), a, eight(next + 32 + 8 * i) * b));
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < 2 * kPixels; ++i) {
      const Ints lower = pairs[i / 2][i % 2 * 2], upper = pairs[i / 2][i % 2 * 2 + 1];
      sums[first + i / 2][i % 2] = hn::ConcatEven(kInts, upper, lower) + hn::ConcatOdd(kInts, upper, lower);
    }
  }
}

#ifdef __aarch64__
/// For Cortex-A55, A76 and later. Highway uses this instruction only on cores that also have bf16, which those lack.
__attribute__((target("+dotprod"))) void sum_by_dot_product(const int8_t* strips, size_t slabs, const int8_t* weights,
                                                            ByteSums& sums) {
  int32x4_t totals[kTilePixels][2] = {};
  for (; slabs > 0; --slabs, strips += kStripLength, weights += kSlabBytes) {
#pragma GCC unroll 2
    for (int half = 0; half < 2; ++half) {
#pragma GCC unroll 8
      for (int p = 0; p < kTilePixels; ++p) {
        const int8x16_t pixel = vld1q_s8(strips + p * kSlabChannels);
        int32x4_t& total = totals[p][half];
        total = vdotq_laneq_s32(total, vld1q_s8(weights + half * 16), pixel, 0);
        total = vdotq_laneq_s32(total, vld1q_s8(weights + half * 16 + 32), pixel, 1);
        total = vdotq_laneq_s32(total, vld1q_s8(weights + half * 16 + 64), pixel, 2);
        total = vdotq_laneq_s32(total, vld1q_s8(weights + half * 16 + 96), pixel, 3);
      }
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < 2 * kTilePixels; ++i) sums[i / 2][i % 2] = Ints(totals[i / 2][i % 2]);
}
#endif

template <auto kSum>
void byte_pointwise(const Pointwise& layer, const ByteFilters& filters) {
  const size_t length = layer.pixels * kSlabChannels, slabs = layer.inputs.size();
  auto* const strips = reinterpret_cast<int8_t*>(layer.scratch);
  for (size_t begin = 0; begin < length; begin += kStripLength) {
    const size_t end = std::min(begin + kStripLength, length);
    strip_to_bytes(layer, filters, begin, end, strips);
    for (size_t first = 0; first < filters.biases.size(); first += kTileOutputs) {
      for (size_t at = begin; at < end; at += kTilePixels * kSlabChannels) {
        ByteSums sums;
        kSum(strips + at - begin, slabs, &filters.weights[first * slabs * kSlabChannels], sums);
        const Ints low = hn::LoadU(kInts, &filters.weight_sums[first]) * hn::Set(kInts, kByteOffset);
        const Ints high = hn::LoadU(kInts, &filters.weight_sums[first + kLanes]) * hn::Set(kInts, kByteOffset);
        Tile tile;
#pragma GCC unroll 8
        for (int p = 0; p < kTilePixels; ++p)
          tile.sums[p] = {hn::ConvertTo(kFloats, sums[p][0] + low), hn::ConvertTo(kFloats, sums[p][1] + high)};
        const size_t slab = first / kSlabChannels;
        Finish(filters.scales.data(), filters.biases.data(), first)
            .with_silu(tile, residual_of(layer, slab), layer.outputs[slab], at);
      }
    }
  }
}

}  // namespace
}  // namespace saccade::image::portable
HWY_AFTER_NAMESPACE();

namespace saccade::image {

LayerKernels portable_layers() {
  return {"f16", portable::pack, portable::pointwise, portable::stem, portable::depthwise, portable::max_pool};
}

LayerKernels portable_int8_layers([[maybe_unused]] bool dot_product) {
  LayerKernels layers = portable_layers();
  layers.precision = "int8";
  layers.byte_pointwise = portable::byte_pointwise<portable::sum_by_widening>;
#ifdef __aarch64__
  if (dot_product && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
    layers.byte_pointwise = portable::byte_pointwise<portable::sum_by_dot_product>;
#endif
  return layers;
}

}  // namespace saccade::image
