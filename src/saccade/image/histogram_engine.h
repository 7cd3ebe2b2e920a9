#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "saccade/image/device_choice.h"
#include "saccade/image/histogram.h"

namespace saccade::image {

enum class Device { kAuto, kCpu, kCuda };
inline constexpr std::array<std::string_view, 3> kDeviceNames{"auto", "cpu", "cuda"};

/// Gives each job to one thread or several, by its size, or to the GPU if that has proved faster. For any thread.
class HistogramEngine {
 public:
  /// Throws if CUDA is demanded and cannot be had.
  HistogramEngine(Device device, int threads);

  [[nodiscard]] std::vector<float> count(Pictures pictures, int bins) const;
  [[nodiscard]] std::vector<float> neighbour_distances(Histograms histograms) const;
  /// The one with the least mean distance to the others; of equals, the first. There must be one.
  [[nodiscard]] size_t medoid(Histograms histograms) const;

 private:
  /// `work(kernels, first, count)` does some of `items`, which take about `cpu_seconds` on one thread.
  template <class Work>
  void share_out(size_t items, double cpu_seconds, DeviceChoice& choice, const Work& work) const;

  Device device_;
  int threads_;
  mutable DeviceChoice counting_, distances_, medoids_;
};

}  // namespace saccade::image
