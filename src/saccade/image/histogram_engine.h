#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "saccade/image/histogram.h"

namespace saccade::image {

enum class Device { kAuto, kCpu, kCuda };
inline constexpr std::array<std::string_view, 3> kDeviceNames{"auto", "cpu", "cuda"};

/// Gives each job to one thread, several or the GPU, by its size. For any thread.
class HistogramEngine {
 public:
  /// Throws if CUDA is demanded and cannot be had.
  HistogramEngine(Device device, int threads);

  [[nodiscard]] std::vector<float> count(Pictures pictures, int bins) const;
  [[nodiscard]] std::vector<float> neighbour_distances(Histograms histograms) const;
  /// The one with the least mean distance to the others; of equals, the first. There must be one.
  [[nodiscard]] size_t medoid(Histograms histograms) const;

 private:
  /// `work(kernels, first, count)` does some of `items`, which take about `cpu_seconds` on one thread and
  /// `gpu_seconds` on a GPU that is running.
  template <class Work>
  void share_out(size_t items, double cpu_seconds, double gpu_seconds, const Work& work) const;

  Device device_;
  int threads_;
};

}  // namespace saccade::image
