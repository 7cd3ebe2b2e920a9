#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "saccade/image/histogram.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "saccade/image/histogram_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace saccade::image::HWY_NAMESPACE::histogram {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<uint32_t> kWords;
constexpr hn::ScalableTag<uint8_t> kBytes;
constexpr hn::ScalableTag<float> kShares;
constexpr size_t kLanes = hn::MaxLanes(kWords);
using Words = hn::Vec<decltype(kWords)>;
using Shares = hn::Vec<decltype(kShares)>;

template <int kApart>
HWY_INLINE void trade_bits(Words (&rows)[8], uint32_t pattern) {
  const Words low = hn::Set(kWords, pattern);
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    if ((i & kApart) != 0) continue;
    const Words first = rows[i];
    rows[i] = hn::BitwiseIfThenElse(low, first, hn::ShiftLeft<kApart>(rows[i + kApart]));
    rows[i + kApart] = hn::BitwiseIfThenElse(low, hn::ShiftRight<kApart>(first), rows[i + kApart]);
  }
}

/// Where bits kLowest and up of a sample spell each number below 2^kBits.
template <int kLowest, int kBits>
HWY_INLINE void spell(const Words (&planes)[8], Words (&masks)[1 << kBits]) {
  masks[0] = hn::Set(kWords, ~0U);
#pragma GCC unroll 3
  for (int bit = 0; bit < kBits; ++bit) {
#pragma GCC unroll 4
    for (int known = 0; known < 1 << bit; ++known) {
      masks[known + (1 << bit)] = hn::And(planes[kLowest + bit], masks[known]);
      masks[known] = hn::AndNot(planes[kLowest + bit], masks[known]);
    }
  }
}

// Counting needs no scatter. Eight vectors of pixels are transposed into planes of bits, each byte still of one colour.
// A bin is then an AND of planes, and its count is a population count.
template <int kBits>
size_t count_in_planes(std::span<const uint32_t> pixels, uint32_t* counts) {
  constexpr int kBins = 1 << kBits;
  constexpr size_t kRound = 8 * kLanes;
  constexpr size_t kRoundsInAByte = 31;
  const size_t whole = pixels.size() / kRound * kRound;
  for (size_t at = 0; at < whole;) {
    hn::Vec<decltype(kBytes)> sums[kBins];
    for (auto& sum : sums) sum = hn::Zero(kBytes);
    for (const size_t end = std::min(whole, at + kRoundsInAByte * kRound); at < end; at += kRound) {
      Words planes[8];
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) planes[i] = hn::LoadU(kWords, &pixels[at + i * kLanes]);
      trade_bits<4>(planes, 0x0F0F0F0F);
      trade_bits<2>(planes, 0x33333333);
      trade_bits<1>(planes, 0x55555555);
      Words low[8];
      Words high[kBins / 8];
      spell<8 - kBits, 3>(planes, low);
      spell<11 - kBits, kBits - 3>(planes, high);
#pragma GCC unroll 64
      for (int bin = 0; bin < kBins; ++bin)
        sums[bin] = hn::Add(sums[bin], hn::PopulationCount(hn::BitCast(kBytes, hn::And(low[bin % 8], high[bin / 8]))));
    }
    for (int bin = 0; bin < kBins; ++bin) {
      const Words sum = hn::BitCast(kWords, sums[bin]);
      const uint32_t blue_and_red = hn::ReduceSum(kWords, hn::And(sum, hn::Set(kWords, 0xFF00FF)));
      counts[bin] += blue_and_red & 0xFFFFU;
      counts[kBins + bin] += hn::ReduceSum(kWords, hn::And(sum, hn::Set(kWords, 0xFF00))) >> 8U;
      counts[2 * kBins + bin] += blue_and_red >> 16U;
    }
  }
  return whole;
}

void count(Pictures pictures, int bins, float* out) {
  const auto in_planes = bins == 8    ? count_in_planes<3>
                         : bins == 16 ? count_in_planes<4>
                         : bins == 32 ? count_in_planes<5>
                         : bins == 64 ? count_in_planes<6>
                                      : nullptr;
  if (in_planes == nullptr) return plain_histogram_kernels().count(pictures, bins, out);
  for (size_t i = 0; i < pictures.size(); ++i) {
    std::array<uint32_t, 3 * 64> counts{};
    const std::span<const uint32_t> pixels = pictures.part(i, 1).pixels;
    for (const uint32_t pixel : pixels.subspan(in_planes(pixels, counts.data()))) {
      for (uint32_t c = 0; c < 3; ++c) ++counts[c * bins + (pixel >> (8 * c) & 255U) * bins / 256];
    }
    for (int k = 0; k < 3 * bins; ++k) *out++ = static_cast<float>(counts[k]) / static_cast<float>(pictures.area);
  }
}

void neighbour_distances(Histograms histograms, float* out) {
  const size_t width = histograms.width;
  for (size_t i = 0, end = histograms.size(); i + 1 < end; ++i) {
    Shares sum = hn::Zero(kShares);
    for (size_t k = 0; k < width; k += kLanes) {
      const Shares apart = hn::Sub(hn::LoadN(kShares, histograms[i] + k, width - k),
                                   hn::LoadN(kShares, histograms[i + 1] + k, width - k));
      sum = hn::MulAdd(apart, apart, sum);
    }
    out[i] = std::sqrt(hn::ReduceSum(kShares, sum));
  }
}

// A block of references is laid out bin by bin, so that each lane measures a pair of its own.
void distance_sums(Histograms candidates, Histograms references, double* out) {
  constexpr size_t kVectors = 8;
  constexpr size_t kBlock = kVectors * kLanes;
  const size_t width = candidates.width;
  const size_t rows = candidates.size();
  const auto block = hwy::AllocateAligned<float>(width * kBlock);
  std::fill_n(out, rows, 0.0);
  for (size_t first = 0; first < references.size(); first += kBlock) {
    const size_t filled = std::min(kBlock, references.size() - first);
    for (size_t j = 0; j < kBlock; ++j) {
      for (size_t k = 0; k < width; ++k) block[k * kBlock + j] = j < filled ? references[first + j][k] : 0;
    }
    for (size_t i = 0; i < rows; ++i) {
      Shares squares[kVectors];
#pragma GCC unroll 8
      for (Shares& square : squares) square = hn::Zero(kShares);
      const float* candidate = candidates[i];
      for (size_t k = 0; k < width; ++k) {
        const Shares own = hn::Set(kShares, candidate[k]);
#pragma GCC unroll 8
        for (size_t v = 0; v < kVectors; ++v) {
          const Shares apart = hn::Sub(own, hn::Load(kShares, &block[k * kBlock + v * kLanes]));
          squares[v] = hn::MulAdd(apart, apart, squares[v]);
        }
      }
      Shares sum = hn::Zero(kShares);
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) {
        const auto real = hn::FirstN(kShares, filled - std::min(filled, v * kLanes));
        sum = hn::Add(sum, hn::IfThenElseZero(real, hn::Sqrt(squares[v])));
      }
      out[i] += hn::ReduceSum(kShares, sum);
    }
  }
}

HistogramKernels kernels() { return {count, neighbour_distances, distance_sums}; }

}  // namespace saccade::image::HWY_NAMESPACE::histogram
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace saccade::image {

HistogramKernels vector_histogram_kernels() {
  HWY_EXPORT_T(table, histogram::kernels);
  return HWY_DYNAMIC_DISPATCH_T(table)();
}

}  // namespace saccade::image
#endif
