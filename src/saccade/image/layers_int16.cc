// The layers for AVX2, which multiplies twice as many 16-bit integers at once as floats. Slabs hold float16. Each strip
// is turned into integers by its own largest value, so no calibration is needed and no sum can overflow.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "saccade/image/layers.h"

#ifdef __x86_64__

#include "saccade/image/layers_avx2.h"

namespace saccade::image::int16 {
namespace {

using namespace avx2;

constexpr int kTilePixels = 6;
constexpr int kPairWeights = 2 * kSlabChannels;
constexpr float kLargestInput = 8191;
constexpr float kLargestWeight = 32767;
/// Of one output's weights, without their signs and before they are rounded. Times kLargestInput, it fits 31 bits.
constexpr float kLargestWeightSum = 240'000;
constexpr float kTiny = 1e-20F;

/// Sixteen integers, in the order 0-3, 8-11, 4-7, 12-15.
SACCADE_AVX2_INLINE __m256i interleaved(__m256 low, __m256 high, __m256 gain) {
  return _mm256_packs_epi32(_mm256_cvtps_epi32(low * gain), _mm256_cvtps_epi32(high * gain));
}

/// The sums for six pixels of one slab, which stay in registers.
struct Tile {
  __m256i sums[kTilePixels][2];

  SACCADE_AVX2_INLINE Tile() {
#pragma GCC unroll 8
    for (auto& sum : sums) sum[0] = sum[1] = _mm256_setzero_si256();
  }

  /// Takes in one pair of inputs for each pixel.
  template <int kPixelStride>
  SACCADE_AVX2_INLINE void add(const Half* pairs, const Half* weights) {
    const __m256i low = load_bits(weights), high = load_bits(weights + kSlabChannels);
#pragma GCC unroll 8
    for (int p = 0; p < kTilePixels; ++p) {
      // Left to itself, the compiler regroups the sums, and then runs out of registers.
      __m256i pair, product;
      asm("vpbroadcastd %[inputs], %[pair]\n"
          "vpmaddwd %[low], %[pair], %[product]\n"
          "vpmaddwd %[high], %[pair], %[pair]\n"
          "vpaddd %[product], %[first], %[first]\n"
          "vpaddd %[pair], %[second], %[second]"
          : [first] "+x"(sums[p][0]), [second] "+x"(sums[p][1]), [pair] "=&x"(pair), [product] "=&x"(product)
          : [inputs] "m"(*reinterpret_cast<const Half(*)[2]>(pairs + p * kPixelStride)), [low] "x"(low),
            [high] "x"(high));
    }
  }
};

/// Writes a tile's sums as one slab's outputs.
class Finish {
 public:
  SACCADE_AVX2 Finish(const Filters& filters, size_t slab, float input_scale) {
    for (int half = 0; half < 2; ++half) {
      scales_[half] = _mm256_loadu_ps(filters.scales + slab * kSlabChannels + half * kLanes) * input_scale;
      biases_[half] = _mm256_loadu_ps(filters.biases + slab * kSlabChannels + half * kLanes);
    }
  }

  SACCADE_AVX2_INLINE void with_silu(const Tile& tile, const Half* residual, Half* output) const {
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kTilePixels; ++i) {
      const __m256 result = silu(sum(tile, i));
      store(residual != nullptr ? result + load(residual + i * kLanes) : result, output + i * kLanes);
    }
  }

  SACCADE_AVX2_INLINE void as_floats(const Tile& tile, Activation activation, Half* output) const {
#pragma GCC unroll 16
    for (int i = 0; i < 2 * kTilePixels; ++i) {
      _mm256_storeu_ps(reinterpret_cast<float*>(output) + i * kLanes,
                       activation == Activation::kSigmoid ? sigmoid(sum(tile, i)) : sum(tile, i));
    }
  }

 private:
  [[nodiscard]] SACCADE_AVX2_INLINE __m256 sum(const Tile& tile, int i) const {
    return _mm256_fmadd_ps(_mm256_cvtepi32_ps(tile.sums[i / 2][i % 2]), scales_[i % 2], biases_[i % 2]);
  }

  __m256 scales_[2], biases_[2];
};

/// Fills the scratch with the inputs' elements from `begin` to `end`, and gives what an integer's step is worth.
SACCADE_AVX2 float strip_to_integers(const Pointwise& layer, size_t begin, size_t end) {
  // Without their signs, floats are in the order of their bits.
  __m256i most = _mm256_setzero_si256();
  for (const Half* input : layer.inputs) {
#pragma GCC unroll 4
    for (size_t at = begin; at < end; at += kSlabChannels)
      most = _mm256_max_epu16(most, _mm256_and_si256(load_bits(input + at), _mm256_set1_epi16(0x7FFF)));
  }
  const __m128i folded = _mm_max_epu16(_mm256_castsi256_si128(most), _mm256_extracti128_si256(most, 1));
  const float largest = std::max(_mm_cvtss_f32(_mm_cvtph_ps(~_mm_minpos_epu16(~folded))), kTiny);

  const __m256 gain = all(kLargestInput / largest);
  Half* strip = layer.scratch;
  for (const Half* input : layer.inputs) {
#pragma GCC unroll 2
    for (size_t at = begin; at < end; at += kSlabChannels) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(strip + at - begin),
                          interleaved(load(input + at), load(input + at + kLanes), gain));
    }
    strip += kStripPixels * kSlabChannels;
  }
  return largest / kLargestInput;
}

SACCADE_AVX2 void pointwise(const Pointwise& layer) {
  constexpr std::array kPlaceOfPair{0, 2, 8, 10, 4, 6, 12, 14};
  constexpr size_t kStripLength = kStripPixels * kSlabChannels;
  const size_t length = layer.pixels * kSlabChannels, slabs = layer.inputs.size();
  for (size_t begin = 0; begin < length; begin += kStripLength) {
    const size_t end = std::min(begin + kStripLength, length);
    const float scale = strip_to_integers(layer, begin, end);
    for (size_t slab = 0; slab < layer.outputs.size(); ++slab) {
      const Finish finish(layer.filters, slab, scale);
      for (size_t at = begin; at < end; at += kTilePixels * kSlabChannels) {
        const Half* weights = layer.filters.weights + slab * slabs * kSlabChannels * kSlabChannels;
        const Half* input = layer.scratch + at - begin;
        Tile tile;
        for (size_t left = slabs; left > 0; --left, input += kStripLength) {
#pragma GCC unroll 8
          for (const int place : kPlaceOfPair) {
            tile.add<kSlabChannels>(input + place, weights);
            weights += kPairWeights;
          }
        }
        if (layer.activation != Activation::kSilu) {
          finish.as_floats(tile, layer.activation, layer.outputs[slab] + 2 * at);
        } else if (layer.residuals.empty()) {
          finish.with_silu(tile, nullptr, layer.outputs[slab] + at);
        } else {
          finish.with_silu(tile, layer.residuals[slab] + at, layer.outputs[slab] + at);
        }
      }
    }
  }
}

SACCADE_AVX2 float largest_magnitude(std::span<const float> values) {
  __m256 low = all(kTiny), high = low;
  for (size_t at = 0; at < values.size(); at += 2 * kLanes) {
    low = _mm256_max_ps(magnitude(_mm256_loadu_ps(&values[at])), low);
    high = _mm256_max_ps(magnitude(_mm256_loadu_ps(&values[at + kLanes])), high);
  }
  std::array<float, kLanes> lanes{};
  _mm256_storeu_ps(lanes.data(), _mm256_max_ps(low, high));
  return std::ranges::max(lanes);
}

SACCADE_AVX2 void stem(const Stem& layer) {
  const auto [width, height] = layer.size;
  const float largest = largest_magnitude({layer.picture, layer.planes * layer.size.area()});
  const __m256 gain = all(kLargestInput / largest);
  const Finish finish(layer.filters, 0, largest / kLargestInput);
  const auto offsets = layer.window_rows();
  for (int y = 0, converted = 0; y < height; y += 2) {
    for (; converted < std::min(y + 4, height); ++converted) {
      for (int channel = 0; channel < layer.planes; ++channel) {
        const float* from = layer.picture + (ptrdiff_t{channel} * height + converted) * width;
        Half* to = layer.padded_row(channel, converted + 2) + 2;
        for (int x = 0; x < width; x += 2 * kLanes) {
          const __m256i integers = interleaved(_mm256_loadu_ps(from + x), _mm256_loadu_ps(from + x + kLanes), gain);
          _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + x), _mm256_permute4x64_epi64(integers, 0b11'01'10'00));
        }
      }
    }
    // A row's last tile runs over into the next row, which is written afterwards.
    for (int x = 0; x < width; x += 2 * kTilePixels) {
      Tile tile;
      const Half* weights = layer.filters.weights;
      for (const ptrdiff_t offset : std::span(offsets).first(layer.planes * 6)) {
        const Half* input = layer.padded_row(0, y) + x + offset;
#pragma GCC unroll 3
        for (int column = 0; column < 6; column += 2, weights += kPairWeights) tile.add<2>(input + column, weights);
      }
      finish.with_silu(tile, nullptr, layer.output + (ptrdiff_t{y / 2} * width + x) / 2 * kSlabChannels);
    }
  }
}

/// One row of eight channels. What column x gives as the left, middle and right of a window is summed as it is loaded.
template <int kStride>
SACCADE_AVX2_INLINE void depthwise_row(const std::array<const Half*, 3>& rows, int width, const __m256 (&factors)[3][3],
                                       __m256 bias, float* sums) {
  __m256 awaiting_middle = bias, awaiting_right = bias;
#pragma GCC unroll 2
  for (int x = 0; x < width; ++x) {
    const __m256 column[3] = {load(rows[0] + x * kSlabChannels), load(rows[1] + x * kSlabChannels),
                              load(rows[2] + x * kSlabChannels)};
    const auto weigh = [&](int side, __m256 sum) SACCADE_AVX2 {
      return _mm256_fmadd_ps(
          column[2], factors[2][side],
          _mm256_fmadd_ps(column[1], factors[1][side], _mm256_fmadd_ps(column[0], factors[0][side], sum)));
    };
    if (kStride == 1 ? x > 0 : x % 2 == 1)
      _mm256_storeu_ps(sums + (x - 1) / kStride * kSlabChannels, weigh(2, awaiting_right));
    if (kStride == 1 || x % 2 == 0) awaiting_right = weigh(1, awaiting_middle);
    if (kStride == 1 || x % 2 == 1) awaiting_middle = weigh(0, bias);
  }
  if (kStride == 1) _mm256_storeu_ps(sums + (width - 1) * kSlabChannels, awaiting_right);
}

/// The weights fill the registers, so SiLU has a pass of its own over each row.
template <int kStride>
SACCADE_AVX2 void depthwise_rows(const Half* input, Size size, const float* weights, const float* biases,
                                 Half* output) {
  const ptrdiff_t row_length = size.width * kSlabChannels;
  thread_local std::vector<float> row_of_sums;
  row_of_sums.resize(std::max<size_t>(row_of_sums.size(), row_length));
  float* const sums = row_of_sums.data();
  for (int y = 0; y < size.height; y += kStride, output += row_length / kStride) {
    for (int first = 0; first < kSlabChannels; first += kLanes) {
      std::array<const Half*, 3> rows{};
      __m256 factors[3][3];
#pragma GCC unroll 9
      for (int i = 0; i < 9; ++i) {  // a row beyond the edge gets no weight
        const int row = y + i / 3 - 1;
        rows[i / 3] = input + std::clamp(row, 0, size.height - 1) * row_length + first;
        factors[i / 3][i % 3] =
            row >= 0 && row < size.height ? _mm256_loadu_ps(weights + i * kSlabChannels + first) : all(0);
      }
      depthwise_row<kStride>(rows, size.width, factors, _mm256_loadu_ps(biases + first), sums + first);
    }
#pragma GCC unroll 2
    for (ptrdiff_t at = 0; at < row_length / kStride; at += kLanes)
      store(silu(_mm256_loadu_ps(sums + at)), output + at);
  }
}

void depthwise(const Half* input, Size size, int stride, const float* weights, const float* biases, Half* output) {
  (stride == 1 ? depthwise_rows<1> : depthwise_rows<2>)(input, size, weights, biases, output);
}

SACCADE_AVX2 void max_pool(const Half* input, Size size, int radius, Half* output) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, output += kSlabChannels) {
      __m256 low = all(-HUGE_VALF), high = low;
      for (int v = std::max(y - radius, 0); v <= std::min(y + radius, size.height - 1); ++v) {
        for (int u = std::max(x - radius, 0); u <= std::min(x + radius, size.width - 1); ++u) {
          const Half* pixel = input + (v * size.width + u) * kSlabChannels;
          low = _mm256_max_ps(low, load(pixel));
          high = _mm256_max_ps(high, load(pixel + kLanes));
        }
      }
      store(low, output);
      store(high, output + kLanes);
    }
  }
}

void pack(std::span<const float> weights, Half* packed, std::span<float> scales) {
  const size_t inputs = weights.size() / scales.size();
  for (size_t output = 0; output < scales.size(); ++output) {
    const auto place = [&](size_t input) {
      return output / kSlabChannels * kSlabChannels * inputs + input / 2 * kPairWeights + output % kSlabChannels * 2 +
             input % 2;
    };
    float largest = kTiny, sum = 0;
    for (size_t input = 0; input < inputs; ++input) {
      largest = std::max(largest, std::abs(weights[place(input)]));
      sum += std::abs(weights[place(input)]);
    }
    scales[output] = std::max(largest / kLargestWeight, sum / kLargestWeightSum);
    for (size_t input = 0; input < inputs; ++input)
      packed[place(input)] = static_cast<Half>(std::lrint(weights[place(input)] / scales[output]));
  }
}

}  // namespace
}  // namespace saccade::image::int16

#endif

namespace saccade::image {

std::optional<LayerKernels> int16_layers() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c"))
    return LayerKernels{"int16", int16::pack, int16::pointwise, int16::stem, int16::depthwise, int16::max_pool};
#endif
  return std::nullopt;
}

}  // namespace saccade::image
