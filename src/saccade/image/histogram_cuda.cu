#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>

#include "saccade/image/conveyor.cuh"
#include "saccade/image/histogram.h"

namespace saccade::image {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kWarp = 32;

unsigned blocks_for(size_t items, size_t per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

constexpr unsigned kPixelsPerBlock = 16384;

// Each warp counts in a table of its own. Blocks along y share a picture.
__global__ void count_pixels(const uint32_t* pixels, size_t area, unsigned bins, uint32_t* counts) {
  extern __shared__ uint32_t tables[];
  const unsigned width = 3 * bins;
  for (unsigned k = threadIdx.x; k < width * (kThreads / kWarp); k += kThreads) tables[k] = 0;
  __syncthreads();
  uint32_t* own = tables + threadIdx.x / kWarp * width;
  const size_t end = min(area, size_t{blockIdx.y + 1} * kPixelsPerBlock);
  for (size_t at = size_t{blockIdx.y} * kPixelsPerBlock + threadIdx.x; at < end; at += kThreads) {
    const uint32_t pixel = pixels[blockIdx.x * area + at];
    for (unsigned c = 0; c < 3; ++c) atomicAdd(&own[c * bins + (pixel >> (8 * c) & 255U) * bins / 256], 1);
  }
  __syncthreads();
  for (unsigned k = threadIdx.x; k < width; k += kThreads) {
    uint32_t sum = 0;
    for (unsigned warp = 0; warp < kThreads / kWarp; ++warp) sum += tables[warp * width + k];
    atomicAdd(&counts[size_t{blockIdx.x} * width + k], sum);
  }
}

__global__ void counts_to_shares(uint32_t* counts, size_t size, float area) {
  const size_t at = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (at < size) counts[at] = __float_as_uint(static_cast<float>(counts[at]) / area);
}

// A warp for each pair.
__global__ void measure_pairs(const float* shares, size_t pairs, unsigned width, float* out) {
  const size_t pair = (size_t{blockIdx.x} * kThreads + threadIdx.x) / kWarp;
  if (pair >= pairs) return;
  float sum = 0;
  for (unsigned k = threadIdx.x % kWarp; k < width; k += kWarp) {
    const float apart = shares[pair * width + k] - shares[(pair + 1) * width + k];
    sum += apart * apart;
  }
  for (unsigned offset = kWarp / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (threadIdx.x % kWarp == 0) out[pair] = sqrtf(sum);
}

constexpr unsigned kSide = 16;  // of a block's square of threads
constexpr unsigned kEach = 8;   // candidates, and references, of a thread
constexpr unsigned kTile = kSide * kEach;
constexpr unsigned kDepth = 32;
using Tile = float[kDepth][kTile + 1];  // the odd length spreads a column over the banks

__device__ void fetch(Tile& tile, const float* shares, size_t first, size_t rows, unsigned width, unsigned bin) {
  for (unsigned at = threadIdx.x; at < kTile * kDepth; at += kThreads) {
    const unsigned row = at / kDepth;
    const unsigned k = at % kDepth;
    tile[k][row] = first + row < rows && bin + k < width ? shares[(first + row) * width + bin + k] : 0;
  }
}

// Tiled like a matrix product, but on differences: |a|^2 + |b|^2 - 2ab would cancel to noise between frames alike.
__global__ void __launch_bounds__(kThreads, 2) sum_tiles(const float* candidates, size_t rows, const float* references,
                                                         size_t columns, unsigned width, double* out) {
  __shared__ Tile own, others;
  const size_t top = size_t{blockIdx.y} * kTile;
  const size_t left = size_t{blockIdx.x} * kTile;
  const unsigned x = threadIdx.x % kSide;
  const unsigned y = threadIdx.x / kSide;
  float squares[kEach][kEach] = {};
  for (unsigned bin = 0; bin < width; bin += kDepth) {
    fetch(own, candidates, top, rows, width, bin);
    fetch(others, references, left, columns, width, bin);
    __syncthreads();
#pragma unroll 4
    for (unsigned k = 0; k < kDepth; ++k) {
      for (unsigned i = 0; i < kEach; ++i) {
        for (unsigned j = 0; j < kEach; ++j) {
          const float apart = own[k][y + i * kSide] - others[k][x + j * kSide];
          squares[i][j] += apart * apart;
        }
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (unsigned i = 0; i < kEach; ++i) {
    float sum = 0;
    for (unsigned j = 0; j < kEach; ++j) sum += left + x + j * kSide < columns ? sqrtf(squares[i][j]) : 0;
    for (unsigned offset = kSide / 2; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset, kSide);
    if (x == 0 && top + y + i * kSide < rows) atomicAdd(&out[top + y + i * kSide], double{sum});
  }
}

void count(Pictures pictures, int bins, float* out) {
  const size_t width = 3 * bins;
  Conveyor::take()->run<uint32_t, uint32_t>(
      {pictures.pixels.data(), pictures.size(), pictures.area}, out, width,
      [&](const uint32_t* pixels, size_t size, uint32_t* counts, cudaStream_t stream) {
        const dim3 grid(size, blocks_for(pictures.area, kPixelsPerBlock));
        const size_t tables = width * sizeof(uint32_t) * (kThreads / kWarp);
        count_pixels<<<grid, kThreads, tables, stream>>>(pixels, pictures.area, bins, counts);
        counts_to_shares<<<blocks_for(size * width, kThreads), kThreads, 0, stream>>>(counts, size * width,
                                                                                      pictures.area);
      });
}

void neighbour_distances(Histograms histograms, float* out) {
  Conveyor::take()->run<float, float>({histograms[0], histograms.size() - 1, histograms.width, 1}, out, 1,
                                      [&](const float* shares, size_t pairs, float* distances, cudaStream_t stream) {
                                        measure_pairs<<<blocks_for(pairs, kThreads / kWarp), kThreads, 0, stream>>>(
                                            shares, pairs, histograms.width, distances);
                                      });
}

void distance_sums(Histograms candidates, Histograms references, double* out) {
  const auto conveyor = Conveyor::take();
  const float* resident = conveyor->hold(references.shares);
  conveyor->run<float, double>({candidates[0], candidates.size(), candidates.width}, out, 1,
                               [&](const float* shares, size_t rows, double* sums, cudaStream_t stream) {
                                 const dim3 grid(blocks_for(references.size(), kTile), blocks_for(rows, kTile));
                                 sum_tiles<<<grid, kThreads, 0, stream>>>(shares, rows, resident, references.size(),
                                                                          candidates.width, sums);
                               });
}

}  // namespace

std::optional<HistogramKernels> cuda_histogram_kernels() {
  // This also fails on a device that the build has no code for.
  static const bool usable = [] {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, sum_tiles) == cudaSuccess;
  }();
  return usable ? std::optional(HistogramKernels{count, neighbour_distances, distance_sums}) : std::nullopt;
}

}  // namespace saccade::image
