#include "saccade/enhance/ridges.h"

#include <numbers>

namespace saccade::enhance {

RegionStatistics measure_region(const RegionImage& smoothed, const MarkerGeometry& geometry,
                                const RidgeOptions& options) {
  constexpr int kLattice = 32;
  constexpr float kLeastNoise = 0.1F;  // what rounding to whole levels leaves
  const int ring = geometry.ring();
  const Size inner{smoothed.region().size.width - 2 * ring, smoothed.region().size.height - 2 * ring};
  std::vector<float> heights, bends;
  for (int i = 0; i < kLattice * kLattice && inner.shorter() > 0; ++i) {
    // Sheared, so that no line of the picture can slip between its columns or rows.
    const int down = i / kLattice * kLattice + i * 13 % kLattice,
              across = i % kLattice * kLattice + i / kLattice * 13 % kLattice;
    const float* at = smoothed.row(ring + down * inner.height / (kLattice * kLattice)) + ring +
                      across * inner.width / (kLattice * kLattice);
    const float sideways = at[0] - (at[-ring] + at[ring]) / 2;
    const float upright = at[0] - (at[-ring * smoothed.stride()] + at[ring * smoothed.stride()]) / 2;
    if (sideways == 0 && upright == 0) continue;  // behind a shutter
    heights.push_back(std::abs(sideways + upright) / 2);
    bends.push_back(std::max(sideways, upright));
  }
  const float noise = std::max(robust_deviation(heights), kLeastNoise);
  const auto ridged = std::ranges::count_if(bends, [&](float bend) { return bend > options.min_strength * noise; });
  return {noise, 1.0 * ridged / (kLattice * kLattice)};
}

std::array<Point, 8> half_ring(int radius) {
  std::array<Point, 8> offsets;
  for (size_t i = 0; i < offsets.size(); ++i) {
    const double angle = std::numbers::pi * i / offsets.size();
    offsets[i] = {std::round(radius * std::cos(angle)), std::round(radius * std::sin(angle))};
  }
  return offsets;
}

void detect_ridges(const RegionImage& smoothed, const MarkerGeometry& geometry, const XrayKernels& kernels,
                   graph::Stripes& stripes, RegionImage& ridges) {
  const int ring = geometry.ring();
  const Size size = smoothed.region().size;
  ridges.cover(smoothed.region());
  std::vector<ptrdiff_t> offsets;
  for (const Point offset : half_ring(ring)) offsets.push_back(std::lround(offset.y * smoothed.stride() + offset.x));
  stripes.over(std::max(size.height - 2 * ring, 0), [&](int top, int end) {
    for (int y = ring + top; y < ring + end; ++y)
      kernels.ridge_row(smoothed.row(y) + ring, offsets, size.width - 2 * ring, ridges.row(y));
  });
}

}  // namespace saccade::enhance
