// 1x1 convolutions in 8 bits, for AVX2 and for VNNI.
#include <algorithm>
#include <cmath>

#include "saccade/image/layers.h"

#ifdef __x86_64__
#include "saccade/image/layers_avx2.h"
#endif

namespace saccade::image {
namespace {

/// The most that the weights of one sign add up to, among eight whose products AVX2 sums in 16 bits.
float largest_group_sum(std::span<const float> filter) {
  float largest = 0;
  for (size_t first = 0; first < filter.size(); first += kSlabChannels) {
    std::array<float, 4> sums{};
    for (size_t i = 0; i < kSlabChannels; ++i)
      sums[(i & 2U) + (filter[first + i] < 0 ? 1 : 0)] += std::abs(filter[first + i]);
    largest = std::max(largest, std::ranges::max(sums));
  }
  return largest;
}

}  // namespace

ByteFilters::ByteFilters(std::span<const float> exact, std::span<const float> exact_biases,
                         std::span<const float> steps, std::span<const float> zero_points)
    : weights(exact.size()),
      biases(exact_biases.begin(), exact_biases.end()),
      zeros(zero_points.begin(), zero_points.end()),
      weight_sums(biases.size()) {
  constexpr float kLargestWeight = 127;
  constexpr float kLargestGroupSum = 256;  // saturates only if all its inputs are over half of their ranges
  const size_t inputs = steps.size();
  for (const float step : steps) gains.push_back(1 / step);
  std::vector<float> filter(inputs);
  for (size_t output = 0; output < biases.size(); ++output) {
    const float* first = &exact[output / kSlabChannels * kSlabChannels * inputs + output % kSlabChannels * 2];
    float largest = 1e-20F;
    for (size_t input = 0; input < inputs; ++input) {
      filter[input] = first[input / 2 * 2 * kSlabChannels + input % 2] * steps[input];
      largest = std::max(largest, std::abs(filter[input]));
    }
    const float scale =
        scales.emplace_back(std::max(largest / kLargestWeight, largest_group_sum(filter) / kLargestGroupSum));
    for (size_t input = 0; input < inputs; ++input) {
      const float weight = std::rint(filter[input] / scale);
      weights[output / 8 * 8 * inputs + input / 4 * 32 + output % 8 * 4 + input % 4] = static_cast<int8_t>(weight);
      biases[output] -= weight * scale * zeros[input];
      weight_sums[output] += static_cast<int32_t>(weight);
    }
  }
}

#ifdef __x86_64__

namespace int8 {
namespace {

using namespace avx2;

enum class Dot { kAvx2, kAvxVnni, kAvx512Vnni };

constexpr int kBlockPixels = 8;
constexpr size_t kStripBytes = kStripPixels * kSlabChannels;

/// Rounds a strip of each input. Two pixels share 32 bytes, in fours of channels: a0 a8 b0 b8 a4 a12 b4 b12.
SACCADE_AVX2 void strip_to_bytes(const Pointwise& layer, const ByteFilters& filters, size_t begin, size_t end) {
  auto* strip = reinterpret_cast<uint8_t*>(layer.scratch);
  for (size_t slab = 0; slab < layer.inputs.size(); ++slab, strip += kStripBytes) {
    const float* gains = &filters.gains[slab * kSlabChannels];
    const float* zeros = &filters.zeros[slab * kSlabChannels];
    const __m256 low_gain = _mm256_loadu_ps(gains), high_gain = _mm256_loadu_ps(gains + kLanes);
    const __m256 low_zero = _mm256_loadu_ps(zeros), high_zero = _mm256_loadu_ps(zeros + kLanes);
    const auto words = [&](const Half* pixel) SACCADE_AVX2 {
      return _mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_fmadd_ps(load(pixel), low_gain, low_zero)),
                                _mm256_cvtps_epi32(_mm256_fmadd_ps(load(pixel + kLanes), high_gain, high_zero)));
    };
    const Half* input = layer.inputs[slab];
    for (size_t at = begin; at < end; at += 2 * kSlabChannels) {
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(strip + at - begin),
                          _mm256_packus_epi16(words(input + at), words(input + at + kSlabChannels)));
    }
  }
}

/// Adds one pixel's 16 inputs to the sums of 8 outputs. Left to itself, the compiler runs out of registers.
template <Dot kDot>
SACCADE_AVX2_INLINE void add_pixel(const uint8_t* pixel, const __m256i (&weights)[4], __m256i& sum) {
  const auto four = [&](int offset) -> auto& { return *reinterpret_cast<const uint8_t (*)[4]>(pixel + offset); };
  __m256i a, b;
  if constexpr (kDot == Dot::kAvx2) {
    asm("vpbroadcastd %[i0], %[a]\n vpmaddubsw %[w0], %[a], %[a]\n"
        "vpbroadcastd %[i1], %[b]\n vpmaddubsw %[w1], %[b], %[b]\n vpaddsw %[b], %[a], %[a]\n"
        "vpbroadcastd %[i2], %[b]\n vpmaddubsw %[w2], %[b], %[b]\n vpaddsw %[b], %[a], %[a]\n"
        "vpbroadcastd %[i3], %[b]\n vpmaddubsw %[w3], %[b], %[b]\n vpaddsw %[b], %[a], %[a]\n"
        "vpmaddwd %[ones], %[a], %[a]\n vpaddd %[a], %[sum], %[sum]"
        : [sum] "+x"(sum), [a] "=&x"(a), [b] "=&x"(b)
        : [i0] "m"(four(0)), [i1] "m"(four(16)), [i2] "m"(four(4)), [i3] "m"(four(20)), [w0] "x"(weights[0]),
          [w1] "x"(weights[1]), [w2] "x"(weights[2]), [w3] "x"(weights[3]), [ones] "x"(_mm256_set1_epi16(1)));
  } else {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      asm("vpbroadcastd %[inputs], %[a]" : [a] "=x"(a) : [inputs] "m"(four(i % 2 * 16 + i / 2 * 4)));
      if constexpr (kDot == Dot::kAvxVnni) {  // NOLINT(bugprone-branch-clone): the encodings differ
        asm("%{vex%} vpdpbusd %[w], %[a], %[sum]" : [sum] "+x"(sum) : [a] "x"(a), [w] "x"(weights[i]));
      } else {
        asm("%{evex%} vpdpbusd %[w], %[a], %[sum]" : [sum] "+x"(sum) : [a] "x"(a), [w] "x"(weights[i]));
      }
    }
  }
}

template <Dot kDot>
SACCADE_AVX2 void byte_pointwise(const Pointwise& layer, const ByteFilters& filters) {
  const size_t length = layer.pixels * kSlabChannels, slabs = layer.inputs.size();
  for (size_t begin = 0; begin < length; begin += kStripBytes) {
    const size_t end = std::min(begin + kStripBytes, length);
    strip_to_bytes(layer, filters, begin, end);
    for (size_t first = 0; first < filters.biases.size(); first += kLanes) {
      const size_t slab = first / kSlabChannels, lane = first % kSlabChannels;
      Half* output = layer.outputs[slab] + lane;
      const Half* residual = layer.residuals.empty() ? nullptr : layer.residuals[slab] + lane;
      for (size_t at = begin; at < end; at += kBlockPixels * kSlabChannels) {
        const int8_t* next = &filters.weights[first * slabs * kSlabChannels];
        const uint8_t* input = reinterpret_cast<const uint8_t*>(layer.scratch) + at - begin;
        __m256i sums[kBlockPixels] = {};
        for (size_t left = slabs; left > 0; --left, input += kStripBytes, next += kSlabChannels * kLanes) {
          const __m256i weights[4] = {load_bits(next), load_bits(next + 32), load_bits(next + 64),
                                      load_bits(next + 96)};
#pragma GCC unroll 8
          for (int p = 0; p < kBlockPixels; ++p) add_pixel<kDot>(input + p / 2 * 32 + p % 2 * 8, weights, sums[p]);
        }
        const __m256 scale = _mm256_loadu_ps(&filters.scales[first]), bias = _mm256_loadu_ps(&filters.biases[first]);
#pragma GCC unroll 8
        for (int p = 0; p < kBlockPixels; ++p) {
          const size_t place = at + p * kSlabChannels;
          const __m256 result = silu(_mm256_fmadd_ps(_mm256_cvtepi32_ps(sums[p]), scale, bias));
          store(residual != nullptr ? result + load(residual + place) : result, output + place);
        }
      }
    }
  }
}

}  // namespace
}  // namespace int8

#endif

std::optional<LayerKernels> int8_layers(bool vnni) {
#ifdef __x86_64__
  std::optional<LayerKernels> layers = int16_layers();
  if (!layers) return layers;
  using enum int8::Dot;
  const bool narrow = vnni && __builtin_cpu_supports("avxvnni");
  const bool wide = vnni && __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vl");
  layers->precision = "int8";
  layers->byte_pointwise = narrow ? int8::byte_pointwise<kAvxVnni>
                           : wide ? int8::byte_pointwise<kAvx512Vnni>
                                  : int8::byte_pointwise<kAvx2>;
  return layers;
#else
  return portable_int8_layers(vnni);
#endif
}

}  // namespace saccade::image
