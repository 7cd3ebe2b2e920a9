// The layers for AVX-512 BF16. Slabs and weights are both in bf16.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <numbers>

#include "saccade/image/layers.h"

#ifdef __x86_64__

#include <immintrin.h>

#define SACCADE_BF16 __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,avx512bf16")))
#define SACCADE_BF16_INLINE SACCADE_BF16 inline __attribute__((always_inline))

namespace saccade::image::bf16 {
namespace {

constexpr int kPairWeights = 2 * kSlabChannels;

// Masked forms with every lane on stand in for the plain ones, in which GCC sees an uninitialised value.
SACCADE_BF16_INLINE __m512 load(const Half* from) {
  const __m256i halves = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  return _mm512_castsi512_ps(_mm512_maskz_slli_epi32(0xFFFF, _mm512_maskz_cvtepu16_epi32(0xFFFF, halves), 16));
}

SACCADE_BF16_INLINE void store(__m512 values, Half* to) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(_mm512_cvtneps_pbh(values)));
}

/// Right to 0.02%, well within what bf16 can hold.
SACCADE_BF16_INLINE __m512 sigmoid(__m512 x) {
  const __m512 power = x * -std::numbers::log2e_v<float>;
  const __m512 fraction = _mm512_reduce_ps(power, _MM_FROUND_TO_NEG_INF);
  __m512 series = _mm512_fmadd_ps(fraction, _mm512_set1_ps(0.07802F), _mm512_set1_ps(0.22607F));
  series = _mm512_fmadd_ps(fraction, series, _mm512_set1_ps(0.69583F));
  series = _mm512_fmadd_ps(fraction, series, _mm512_set1_ps(0.99993F));
  return _mm512_maskz_rcp14_ps(0xFFFF, _mm512_maskz_scalef_ps(0xFFFF, series, power) + 1.0F);
}

/// The sums for kPixels x kSlabs outputs, which stay in registers.
template <int kPixels, int kSlabs>
struct Tile {
  __m512 sums[kPixels][kSlabs];

  SACCADE_BF16_INLINE explicit Tile(const float* biases) {
#pragma GCC unroll 32
    for (int i = 0; i < kPixels * kSlabs; ++i)
      sums[i / kSlabs][i % kSlabs] = _mm512_loadu_ps(biases + i % kSlabs * kSlabChannels);
  }

  /// Takes in one pair of inputs for each pixel.
  template <int kPixelStride>
  SACCADE_BF16_INLINE void add(const Half* pairs, const Half* weights, size_t weights_per_slab) {
    // Hides how one call's pairs overlap the next's. GCC would carry them along in scalar registers, which is slower.
    asm("" : "+r"(pairs));
    __m512bh factors[kSlabs];
#pragma GCC unroll 4
    for (int s = 0; s < kSlabs; ++s)
      factors[s] = reinterpret_cast<__m512bh>(_mm512_loadu_si512(weights + s * weights_per_slab));
#pragma GCC unroll 16
    for (int p = 0; p < kPixels; ++p) {
      int32_t pair = 0;
      std::memcpy(&pair, pairs + p * kPixelStride, sizeof pair);
      const auto repeated = reinterpret_cast<__m512bh>(_mm512_set1_epi32(pair));
#pragma GCC unroll 4
      for (int s = 0; s < kSlabs; ++s) sums[p][s] = _mm512_dpbf16_ps(sums[p][s], factors[s], repeated);
    }
  }
};

template <int kPixels, int kSlabs>
SACCADE_BF16 void pointwise_tile(const Pointwise& layer, size_t pixel, size_t slab) {
  const size_t at = pixel * kSlabChannels;
  const size_t weights_per_slab = layer.inputs.size() * kSlabChannels * kSlabChannels;
  const Half* weights = layer.filters.weights + slab * weights_per_slab;
  Tile<kPixels, kSlabs> tile(layer.filters.biases + slab * kSlabChannels);
  for (const Half* input : layer.inputs) {
    for (int channel = 0; channel < kSlabChannels; channel += 2, weights += kPairWeights) {
      tile.template add<kSlabChannels>(input + at + channel, weights, weights_per_slab);
    }
  }
  const Activation activation = layer.activation;
#pragma GCC unroll 4
  for (int s = 0; s < kSlabs; ++s) {
    Half* output = layer.outputs[slab + s];
    const Half* residual = layer.residuals.empty() ? nullptr : layer.residuals[slab + s];
#pragma GCC unroll 16
    for (int p = 0; p < kPixels; ++p) {
      const size_t index = at + p * kSlabChannels;
      const __m512 sum = tile.sums[p][s];
      if (activation != Activation::kSilu) {
        _mm512_storeu_ps(output + 2 * index, activation == Activation::kSigmoid ? sigmoid(sum) : sum);
      } else {
        store(residual != nullptr ? _mm512_fmadd_ps(sum, sigmoid(sum), load(residual + index)) : sum * sigmoid(sum),
              output + index);
      }
    }
  }
}

template <int kPixels, int kSlabs>
void pointwise_tiles(const Pointwise& layer) {
  for (size_t strip = 0; strip < layer.pixels; strip += kStripPixels) {
    for (size_t slab = 0; slab < layer.outputs.size(); slab += kSlabs) {
      for (size_t pixel = strip; pixel < std::min(strip + kStripPixels, layer.pixels); pixel += kPixels) {
        pointwise_tile<kPixels, kSlabs>(layer, pixel, slab);
      }
    }
  }
}

/// Slides a window along three rows, loading each column once.
template <int kStride>
SACCADE_BF16 void depthwise_rows(const Half* input, Size size, const float* weights, const float* biases,
                                 Half* output) {
  const ptrdiff_t row_length = size.width * kSlabChannels;
  const __m512 bias = _mm512_loadu_ps(biases);
  for (int y = 0; y < size.height; y += kStride) {
    const Half* rows[3];
    __m512 factors[3][3];
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {  // a row beyond the edge gets no weight
      const int row = y + i / 3 - 1;
      rows[i / 3] = input + std::clamp(row, 0, size.height - 1) * row_length;
      factors[i / 3][i % 3] =
          _mm512_maskz_loadu_ps(row >= 0 && row < size.height ? 0xFFFF : 0, weights + i * kSlabChannels);
    }
    // What column x gives as the left, middle and right of a window is summed as it is loaded.
    __m512 awaiting_middle = bias;
    __m512 awaiting_right = bias;
    for (int x = 0; x < size.width; ++x) {
      const __m512 column[3] = {load(rows[0] + x * kSlabChannels), load(rows[1] + x * kSlabChannels),
                                load(rows[2] + x * kSlabChannels)};
      const auto weigh = [&](int side, __m512 sum) SACCADE_BF16 {
        return _mm512_fmadd_ps(
            column[2], factors[2][side],
            _mm512_fmadd_ps(column[1], factors[1][side], _mm512_fmadd_ps(column[0], factors[0][side], sum)));
      };
      if (kStride == 1 ? x > 0 : x % 2 == 1) {
        const __m512 sum = weigh(2, awaiting_right);
        store(sum * sigmoid(sum), output);
        output += kSlabChannels;
      }
      if (kStride == 1 || x % 2 == 0) awaiting_right = weigh(1, awaiting_middle);
      if (kStride == 1 || x % 2 == 1) awaiting_middle = weigh(0, bias);
    }
    if (kStride == 1) {
      store(awaiting_right * sigmoid(awaiting_right), output);
      output += kSlabChannels;
    }
  }
}

SACCADE_BF16 void convert(std::span<const float> values, Half* out) {
  for (size_t i = 0; i < values.size(); i += 16) {
    const auto mask = static_cast<__mmask16>((1U << std::min<size_t>(16, values.size() - i)) - 1);
    _mm256_mask_storeu_epi16(out + i, mask,
                             reinterpret_cast<__m256i>(_mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(mask, &values[i]))));
  }
}

SACCADE_BF16 void stem_rows(const Stem& layer) {
  constexpr int kPixels = 16;
  const auto [width, height] = layer.size;
  const auto offsets = layer.window_rows();
  Half* output = layer.output;
  for (int y = 0, converted = 0; y < height; y += 2) {
    for (; converted < std::min(y + 4, height); ++converted) {
      for (int channel = 0; channel < layer.planes; ++channel) {
        convert({layer.picture + (ptrdiff_t{channel} * height + converted) * width, static_cast<size_t>(width)},
                layer.padded_row(channel, converted + 2) + 2);
      }
    }
    for (int x = 0; x < width; x += 2 * kPixels) {
      for (int line = 0; line < layer.planes * 4 && y + 6 <= height;
           ++line) {  // what the next row of outputs will convert
        __builtin_prefetch(layer.picture + (ptrdiff_t{line / 4} * height + y + 4 + line / 2 % 2) * width + x +
                           line % 2 * kPixels);
      }
      const Half* corner = layer.padded_row(0, y) + x;
      Tile<kPixels, 1> tile(layer.filters.biases);
      const Half* weights = layer.filters.weights;
      for (int row = 0; row < layer.planes * 6; ++row) {
        const Half* input = corner + offsets[row];
#pragma GCC unroll 3
        for (int column = 0; column < 6; column += 2, weights += kPairWeights) tile.add<2>(input + column, weights, 0);
      }
#pragma GCC unroll 16
      for (const auto& sum : tile.sums) {
        store(sum[0] * sigmoid(sum[0]), output);
        output += kSlabChannels;
      }
    }
  }
}

SACCADE_BF16 void pool(const Half* input, Size size, int radius, Half* output) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, output += kSlabChannels) {
      __m512 largest = _mm512_set1_ps(-HUGE_VALF);
      for (int v = std::max(y - radius, 0); v <= std::min(y + radius, size.height - 1); ++v) {
        __m512 in_row = _mm512_set1_ps(-HUGE_VALF);
        for (int u = std::max(x - radius, 0); u <= std::min(x + radius, size.width - 1); ++u) {
          in_row = _mm512_maskz_max_ps(0xFFFF, in_row, load(input + (v * size.width + u) * kSlabChannels));
        }
        largest = _mm512_maskz_max_ps(0xFFFF, largest, in_row);
      }
      store(largest, output);
    }
  }
}

void pack(std::span<const float> weights, Half* packed, std::span<float> scales) {
  convert(weights, packed);
  std::ranges::fill(scales, 1);
}

void pointwise(const Pointwise& layer) {
  if (layer.outputs.size() % 4 == 0) return pointwise_tiles<6, 4>(layer);
  if (layer.outputs.size() % 2 == 0) return pointwise_tiles<12, 2>(layer);
  pointwise_tiles<16, 1>(layer);
}

void depthwise(const Half* input, Size size, int stride, const float* weights, const float* biases, Half* output) {
  (stride == 1 ? depthwise_rows<1> : depthwise_rows<2>)(input, size, weights, biases, output);
}

}  // namespace
}  // namespace saccade::image::bf16

#endif

namespace saccade::image {

std::optional<LayerKernels> bf16_layers() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bf16") && __builtin_cpu_supports("avx512vl"))
    return LayerKernels{"bf16", bf16::pack, bf16::pointwise, bf16::stem_rows, bf16::depthwise, bf16::pool};
#endif
  return std::nullopt;
}

}  // namespace saccade::image
