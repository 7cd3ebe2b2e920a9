// Checks the histogram kernels against their plain twins, then times them as in Kehoe and Smeaton's Tables 1 and 2.
// Each path runs on one CPU thread, and the GPU's times include its transfers. Ends with one line of JSON.
#include <chrono>
#include <cstdio>
#include <functional>

#include "saccade/testing/histogram_check.h"

namespace {

using namespace saccade::image;

constexpr int kBins = 32;
constexpr size_t kWidth = 3 * kBins;
constexpr size_t kFrameArea = 352 * 288;

struct Path {
  const char* name;
  HistogramKernels kernels;
};
using Job = std::function<void(const HistogramKernels&, size_t size)>;

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median of up to 15 runs, or of 3 if they are slow.
double typical_seconds(const Job& job, const Path& path, size_t size) {
  std::vector<double> times;
  for (double spent = 0; times.size() < 3 || (times.size() < 15 && spent < 0.3); spent += times.back())
    times.push_back(seconds_of([&] { job(path.kernels, size); }));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

class Tables {
 public:
  explicit Tables(std::vector<Path> paths) : paths_(std::move(paths)) {}

  /// Its figures are for the last size.
  void add(const char* title, const std::string& key, const std::vector<size_t>& sizes, const Job& job) {
    std::printf("\n| %s |", title);
    for (const Path& path : paths_) std::printf(" %7s ms | speed-up |", path.name);
    std::printf("\n|");
    for (size_t column = 0; column <= 2 * paths_.size(); ++column) std::printf(" --- |");
    std::vector<double> times;
    for (const size_t size : sizes) {
      std::printf("\n| %*zu frames |", static_cast<int>(std::string_view(title).size()) - 7, size);
      times.clear();
      for (const Path& path : paths_) {
        times.push_back(typical_seconds(job, path, size));
        std::printf(" %10.1f | %8.1f |", 1000 * times.back(), times.front() / times.back());
      }
    }
    std::printf("\n");
    for (size_t i = 1; i < paths_.size(); ++i) {
      const std::string prefix = is_gpu(paths_[i]) ? "gpu_" : "";
      json_ += (json_.empty() ? "\"" : ", \"") + prefix + key + "_speedup\": " + std::to_string(times[0] / times[i]);
    }
    for (size_t i = 0; is_gpu(paths_.back()) && i + 1 < paths_.size(); ++i)
      tell_crossover(job, paths_[i], sizes.back());
  }
  void finish() const { std::printf("\n{%s}\n", json_.c_str()); }

 private:
  static bool is_gpu(const Path& path) { return path.name == std::string("cuda"); }

  void tell_crossover(const Job& job, const Path& cpu, size_t largest) const {
    size_t least = 0;
    for (size_t size = largest; size >= 2; size = size * 7 / 10) {
      if (typical_seconds(job, paths_.back(), size) >= typical_seconds(job, cpu, size)) break;
      least = size;
    }
    least > 0 ? std::printf("The GPU beats %s from %zu frames.\n", cpu.name, least)
              : std::printf("The GPU does not beat %s.\n", cpu.name);
  }

  std::vector<Path> paths_;
  std::string json_;
};

}  // namespace

int main(int argc, char** argv) try {
  std::vector<Path> paths{{"plain", plain_histogram_kernels()}};
#ifndef SACCADE_NO_HIGHWAY
  paths.push_back({"vector", vector_histogram_kernels()});
#endif
  std::optional<HistogramKernels> gpu;
  const double start = seconds_of([&] { gpu = cuda_histogram_kernels(); });
  if (gpu) paths.push_back({"cuda", *gpu});
  gpu ? std::printf("The GPU started in %.2f s.\n", start) : std::printf("No GPU can be used.\n");
  const std::vector<std::string> flags(argv + 1, argv + argc);
  if (!gpu && std::ranges::count(flags, "--need-gpu") > 0) return 1;
  for (const Path& path : std::span(paths).subspan(1)) {
    const std::string fault = disagreement(path.kernels);
    std::printf("%s: %s\n", path.name, fault.empty() ? "agrees with the plain twin" : fault.c_str());
    if (!fault.empty()) return 1;
  }
  if (std::ranges::count(flags, "--check-only") > 0) return 0;

  std::mt19937 random(1);
  const std::vector<uint32_t> pixels = sample_pixels(2000 * kFrameArea, 8, random);
  const std::vector<float> shares = sample_shares(1'000'000, kWidth, random);
  std::vector<float> counted(2000 * kWidth), distances(1'000'000);
  std::vector<double> sums(4000);
  Tables tables(paths);
  tables.add("Histograms of 352x288 frames, and their distances (Table 1)", "histogram", {500, 1000, 2000},
             [&](const HistogramKernels& kernels, size_t size) {
               kernels.count(Pictures{pixels, kFrameArea}.part(0, size), kBins, counted.data());
               kernels.neighbour_distances(Histograms{counted, kWidth}.part(0, size), distances.data());
             });
  tables.add("Neighbour distances alone", "neighbour", {2000, 1'000'000},
             [&](const HistogramKernels& kernels, size_t size) {
               kernels.neighbour_distances(Histograms{shares, kWidth}.part(0, size), distances.data());
             });
  tables.add("A shot's keyframe (Table 2)", "medoid", {500, 1000, 2000, 3000, 4000},
             [&](const HistogramKernels& kernels, size_t size) {
               const Histograms shot = Histograms{shares, kWidth}.part(0, size);
               kernels.distance_sums(shot, shot, sums.data());
             });
  tables.finish();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
