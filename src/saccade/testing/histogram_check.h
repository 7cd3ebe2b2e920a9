#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "saccade/image/histogram.h"

// Shared by the tests and the GPU check, which cannot count on GoogleTest.
namespace saccade::image {

/// Runs of one colour with a little noise, as in real pictures. A `noise` of 256 makes every pixel random.
inline std::vector<uint32_t> sample_pixels(size_t count, uint32_t noise, std::mt19937& random) {
  std::vector<uint32_t> pixels(count);
  uint32_t colour = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i % 64 == 0) colour = random();
    pixels[i] = colour ^ (random() & (noise - 1) * 0x01010101U);
  }
  return pixels;
}

/// A random walk, as of a shot's frames.
inline std::vector<float> sample_shares(size_t count, size_t width, std::mt19937& random) {
  std::vector<float> shares(count * width, 3.0F / width);
  std::uniform_real_distribution<float> step(-1e-3F, 1e-3F);
  for (size_t i = width; i < shares.size(); ++i) shares[i] = std::abs(shares[i - width] + step(random));
  return shares;
}

/// Empty if the kernels agree with the plain twin on sizes of every awkward kind.
inline std::string disagreement(const HistogramKernels& kernels) {
  const HistogramKernels plain = plain_histogram_kernels();
  const auto close = [](const auto& a, const auto& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) <= 1e-6 * y; });
  };
  std::mt19937 random(5);
  for (const int bins : {2, 8, 16, 32, 48, 64, 256}) {
    const size_t width = 3 * bins;
    const std::string where = " with " + std::to_string(bins) + " bins differ";
    for (const size_t area : {1, 127, 2304, 150'001}) {
      const size_t count = bins == 32 ? 9 : 2;
      std::vector<uint32_t> pixels = sample_pixels(count * area, 256, random);
      std::fill_n(pixels.begin(), area, 0xFFFFFFFF);  // the most that a bin can get
      std::vector<float> got(count * width, -1), wanted = got;
      kernels.count({pixels, area}, bins, got.data());
      plain.count({pixels, area}, bins, wanted.data());
      if (got != wanted) return "histograms" + where;
    }
    for (const size_t count : {2, 129, bins == 32 ? 12'000 : 300}) {
      const std::vector<float> shares = sample_shares(count, width, random);
      const Histograms all{shares, width};
      std::vector<float> got(count - 1, -1), wanted = got;
      kernels.neighbour_distances(all, got.data());
      plain.neighbour_distances(all, wanted.data());
      if (!close(got, wanted)) return "neighbour distances" + where;
      const Histograms few = all.part(1, std::min<size_t>(count - 1, 13));
      for (const auto& [candidates, references] : {std::pair(all, few), std::pair(few, all)}) {
        std::vector<double> sums(candidates.size(), -1), true_sums = sums;
        kernels.distance_sums(candidates, references, sums.data());
        plain.distance_sums(candidates, references, true_sums.data());
        if (!close(sums, true_sums)) return "distance sums" + where;
      }
    }
  }
  return "";
}

}  // namespace saccade::image
