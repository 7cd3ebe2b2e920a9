#pragma once

#include <array>
#include <map>
#include <mutex>

#include "saccade/base/time.h"

namespace saccade::image {

/// Chooses between CPU and GPU for one kind of job, by timing both on the jobs themselves. Jobs whose sizes are within
/// a factor of two count as alike. For any thread.
class DeviceChoice {
 public:
  /// Never true before the CPU has spent as long on such jobs as a GPU takes to start.
  bool prefers_gpu(double size);
  void observe(double size, bool on_gpu, Seconds took);

 private:
  struct Trials {
    int count = 0;
    Seconds least = Seconds::max();  ///< For each unit of size.
  };

  std::mutex mutex_;
  std::map<int, std::array<Trials, 2>> trials_;  ///< By the logarithm of the size; the CPU's, then the GPU's.
  Seconds cpu_time_{};
};

}  // namespace saccade::image
