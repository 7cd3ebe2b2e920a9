#include "saccade/image/histogram_engine.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"

namespace saccade::image {
namespace {

// In seconds. Those of the GPU are estimates, for tools/gpu_check.sh to correct.
constexpr double kCpuPerByte = 1.4e-10;
constexpr double kCpuPerTerm = 2.5e-11;  // one bin of one pair
constexpr double kGpuPerByte = 1.5e-10;
constexpr double kGpuPerTerm = 1e-12;
constexpr double kGpuPerJob = 3e-5;
constexpr double kGpuStart = 0.5;
constexpr double kWorthAThread = 2e-4;

/// The GPU is started only once it would have saved as much time as starting it takes.
bool pays(double saving) {
  static std::atomic<double> forgone = 0;
  return saving > 0 && (forgone += saving) > kGpuStart;
}

}  // namespace

HistogramEngine::HistogramEngine(Device device, int threads) : device_(device), threads_(threads) {
  if (device == Device::kCuda && !cuda_histogram_kernels())
    throw Error("--device cuda needs an NVIDIA GPU, its driver, and a Saccade that was built with nvcc on the PATH");
}

template <class Work>
void HistogramEngine::share_out(size_t items, double cpu_seconds, double gpu_seconds, const Work& work) const {
  if (items == 0) return;
  const size_t parts = std::clamp<size_t>(cpu_seconds / kWorthAThread, 1, std::min<size_t>(threads_, items));
  if (device_ == Device::kCuda || (device_ == Device::kAuto && pays(cpu_seconds / parts - gpu_seconds - kGpuPerJob))) {
    if (const std::optional<HistogramKernels> gpu = cuda_histogram_kernels()) return work(*gpu, 0, items);
  }
  const HistogramKernels cpu = vector_histogram_kernels();
  if (parts == 1) return work(cpu, 0, items);
  in_parallel(parts, threads_, [&](size_t part) {
    const size_t first = items * part / parts;
    work(cpu, first, items * (part + 1) / parts - first);
    return 0;
  });
}

std::vector<float> HistogramEngine::count(Pictures pictures, int bins) const {
  const size_t width = 3 * bins;
  std::vector<float> shares(pictures.size() * width);
  const double bytes = pictures.pixels.size_bytes();
  share_out(pictures.size(), bytes * kCpuPerByte, bytes * kGpuPerByte,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.count(pictures.part(first, count), bins, &shares[first * width]);
            });
  return shares;
}

std::vector<float> HistogramEngine::neighbour_distances(Histograms histograms) const {
  std::vector<float> distances(std::max<size_t>(histograms.size(), 1) - 1);
  const double bytes = histograms.shares.size_bytes();
  share_out(distances.size(), bytes * kCpuPerByte, bytes * kGpuPerByte,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.neighbour_distances(histograms.part(first, count + 1), &distances[first]);
            });
  return distances;
}

size_t HistogramEngine::medoid(Histograms histograms) const {
  std::vector<double> sums(histograms.size());
  const double terms = 1.0 * histograms.size() * histograms.shares.size();
  share_out(sums.size(), terms * kCpuPerTerm, terms * kGpuPerTerm + 2 * histograms.shares.size_bytes() * kGpuPerByte,
            [&](const HistogramKernels& kernels, size_t first, size_t count) {
              kernels.distance_sums(histograms.part(first, count), histograms, &sums[first]);
            });
  // The paths round differently, so sums this close are equal.
  const double least = std::ranges::min(sums) * (1 + 2e-6);
  return std::ranges::find_if(sums, [&](double sum) { return sum <= least; }) - sums.begin();
}

}  // namespace saccade::image
