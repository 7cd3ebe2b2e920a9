#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

// Colour histograms and the Euclidean distances between them (Kehoe and Smeaton, 2007), in three forms that tests hold
// to one another. The plain and CUDA forms need only the standard library, so that nvcc alone can build them.
namespace saccade::image {

/// Pictures of one size, one after another, as 0xAARRGGBB.
struct Pictures {
  std::span<const uint32_t> pixels;
  size_t area = 1;

  [[nodiscard]] size_t size() const { return pixels.size() / area; }
  [[nodiscard]] Pictures part(size_t first, size_t count) const {
    return {pixels.subspan(first * area, count * area), area};
  }
};

/// One after another. Each has the shares of its picture's pixels in the bins of blue, then of green, then of red.
struct Histograms {
  std::span<const float> shares;
  size_t width = 1;  ///< Three times the bins.

  [[nodiscard]] size_t size() const { return shares.size() / width; }
  [[nodiscard]] const float* operator[](size_t i) const { return shares.data() + i * width; }
  [[nodiscard]] Histograms part(size_t first, size_t count) const {
    return {shares.subspan(first * width, count * width), width};
  }
};

/// None takes empty input.
struct HistogramKernels {
  /// `bins` for each colour, from 2 to 256.
  void (*count)(Pictures pictures, int bins, float* out);
  /// out[i] is from histogram i to i + 1.
  void (*neighbour_distances)(Histograms histograms, float* out);
  /// out[i] is the sum of the distances from candidate i to all references.
  void (*distance_sums)(Histograms candidates, Histograms references, double* out);
};

HistogramKernels plain_histogram_kernels();
HistogramKernels vector_histogram_kernels();
/// None without a CUDA build, a driver and a device. The first call starts the device, which is slow.
std::optional<HistogramKernels> cuda_histogram_kernels();

}  // namespace saccade::image
