#include <algorithm>
#include <cmath>
#include <vector>

#include "saccade/image/histogram.h"

namespace saccade::image {
namespace {

void count_one_by_one(Pictures pictures, int bins, float* out) {
  std::vector<uint32_t> counts(3 * bins);
  for (size_t i = 0; i < pictures.size(); ++i) {
    std::ranges::fill(counts, 0);
    for (const uint32_t pixel : pictures.part(i, 1).pixels) {
      ++counts[(pixel & 255U) * bins / 256];
      ++counts[bins + (pixel >> 8U & 255U) * bins / 256];
      ++counts[2 * bins + (pixel >> 16U & 255U) * bins / 256];
    }
    for (const uint32_t count : counts) *out++ = static_cast<float>(count) / static_cast<float>(pictures.area);
  }
}

float euclidean(const float* a, const float* b, size_t width) {
  float sum = 0;
  for (size_t k = 0; k < width; ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return std::sqrt(sum);
}

void measure_neighbours(Histograms histograms, float* out) {
  for (size_t i = 0; i + 1 < histograms.size(); ++i)
    out[i] = euclidean(histograms[i], histograms[i + 1], histograms.width);
}

void sum_distances(Histograms candidates, Histograms references, double* out) {
  const size_t others = references.size();
  for (size_t i = 0; i < candidates.size(); ++i) {
    out[i] = 0;
    for (size_t j = 0; j < others; ++j) out[i] += euclidean(candidates[i], references[j], candidates.width);
  }
}

}  // namespace

HistogramKernels plain_histogram_kernels() { return {count_one_by_one, measure_neighbours, sum_distances}; }

#ifndef SACCADE_CUDA
std::optional<HistogramKernels> cuda_histogram_kernels() { return std::nullopt; }
#endif

}  // namespace saccade::image
