#include "saccade/image/device_choice.h"

#include <algorithm>
#include <cmath>

namespace saccade::image {
namespace {

constexpr Seconds kGpuStart = 0.5s;
constexpr int kTrialsEach = 3;  // the first may also allocate buffers

}  // namespace

bool DeviceChoice::prefers_gpu(double size) {
  const std::scoped_lock lock(mutex_);
  const auto& [cpu, gpu] = trials_[std::ilogb(size)];
  return cpu_time_ > kGpuStart && cpu.count > 0 && (gpu.count < kTrialsEach || gpu.least < cpu.least);
}

void DeviceChoice::observe(double size, bool on_gpu, Seconds took) {
  const std::scoped_lock lock(mutex_);
  Trials& trials = trials_[std::ilogb(size)][on_gpu ? 1 : 0];
  trials = {std::min(trials.count + 1, kTrialsEach), std::min(trials.least, took / size)};
  if (!on_gpu) cpu_time_ += took;
}

}  // namespace saccade::image
