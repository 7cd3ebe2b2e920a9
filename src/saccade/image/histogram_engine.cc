#include "saccade/image/histogram_engine.h"

#include <algorithm>

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/base/parallel.h"

namespace saccade::image {
namespace {

// In seconds, and only to decide how many threads are worth starting.
constexpr double kCpuPerByte = 1.4e-10;
constexpr double kCpuPerTerm = 2.5e-11;  // one bin of one pair
constexpr double kWorthAThread = 2e-4;

}  // namespace

HistogramEngine::HistogramEngine(Device device, int threads) : device_(device), threads_(threads) {
  if (device == Device::kCuda && !cuda_histogram_kernels())
    throw Error("--device cuda needs an NVIDIA GPU, its driver, and a Saccade that was built with nvcc on the PATH");
}

template <class Work>
void HistogramEngine::share_out(size_t items, double cpu_seconds, DeviceChoice& choice, const Work& work) const {
  if (items == 0) return;
  const size_t parts = std::clamp<size_t>(cpu_seconds / kWorthAThread, 1, std::min<size_t>(threads_, items));
  const bool wants_gpu = device_ == Device::kCuda || (device_ == Device::kAuto && choice.prefers_gpu(cpu_seconds));
  const std::optional<HistogramKernels> gpu = wants_gpu ? cuda_histogram_kernels() : std::nullopt;
  const Seconds start = real_clock().now();
  if (gpu || parts == 1) {
    work(gpu.value_or(vector_histogram_kernels()), 0, items);
  } else {
    in_parallel(parts, threads_, [&](size_t part) {
      const size_t first = items * part / parts;
      work(vector_histogram_kernels(), first, items * (part + 1) / parts - first);
      return 0;
    });
  }
  choice.observe(cpu_seconds, gpu.has_value(), real_clock().now() - start);
}

std::vector<float> HistogramEngine::count(Pictures pictures, int bins) const {
  const size_t width = 3 * bins;
  std::vector<float> shares(pictures.size() * width);
  const double bytes = pictures.pixels.size_bytes();
  share_out(pictures.size(), bytes * kCpuPerByte, counting_,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.count(pictures.part(first, count), bins, &shares[first * width]);
            });
  return shares;
}

std::vector<float> HistogramEngine::neighbour_distances(Histograms histograms) const {
  std::vector<float> distances(std::max<size_t>(histograms.size(), 1) - 1);
  const double bytes = histograms.shares.size_bytes();
  share_out(distances.size(), bytes * kCpuPerByte, distances_,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.neighbour_distances(histograms.part(first, count + 1), &distances[first]);
            });
  return distances;
}

size_t HistogramEngine::medoid(Histograms histograms) const {
  std::vector<double> sums(histograms.size());
  const double terms = 1.0 * histograms.size() * histograms.shares.size();
  share_out(sums.size(), terms * kCpuPerTerm, medoids_,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.distance_sums(histograms.part(first, count), histograms, &sums[first]);
            });
  // The paths round differently, so sums this close are equal.
  const double least = std::ranges::min(sums) * (1 + 2e-6);
  return std::ranges::find_if(sums, [&](double sum) { return sum <= least; }) - sums.begin();
}

}  // namespace saccade::image
