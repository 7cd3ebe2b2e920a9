#include "saccade/enhance/blobs.h"

#include <mutex>
#include <numbers>
#include <numeric>

#include "saccade/enhance/ridges.h"

namespace saccade::enhance {
namespace {

constexpr size_t kMostPeaks = 1024;  // bounds the memory on a frame of noise

struct Peak {
  float height;
  int y, x;

  auto operator<=>(const Peak&) const = default;
};

void keep_highest(std::vector<Peak>& peaks) {
  if (peaks.size() <= kMostPeaks) return;
  std::ranges::nth_element(peaks, peaks.begin() + kMostPeaks, std::greater());
  peaks.resize(kMostPeaks);
}

/// The highest pixel of each run that stands over its ground.
std::vector<Peak> find_peaks(const RegionImage& smoothed, const RegionImage* ridges, float least, int ring,
                             const XrayKernels& kernels, graph::Stripes& stripes) {
  constexpr std::array kQuarters{0.25F, 0.25F, 0.25F, 0.25F};
  const int count = smoothed.region().size.width - 2 * ring;
  std::mutex mutex;
  std::vector<Peak> all;
  stripes.over(std::max(smoothed.region().size.height - 2 * ring, 0), [&](int top, int end) {
    std::vector<float> around(smoothed.stride());
    std::vector<Peak> own;
    for (int y = ring + top; y < ring + end; ++y) {
      const float* in = smoothed.row(y) + ring;
      const float* ground = ridges != nullptr ? ridges->row(y) : around.data();
      if (ridges == nullptr) {
        const ptrdiff_t down = ring * smoothed.stride();
        kernels.mix_rows(std::array{in - down, in - ring, in + ring, in + down}, kQuarters.data(), count,
                         around.data());
      }
      for (int x = 0; (x = kernels.next_above(in, ground, least, x, count)) < count;) {
        Peak peak{};
        for (; x < count && in[x] - ground[x] > least; ++x) peak = std::max(peak, {in[x] - ground[x], y, x + ring});
        own.push_back(peak);
      }
      if (own.size() > 4 * kMostPeaks) keep_highest(own);
    }
    const std::scoped_lock lock(mutex);
    all.insert(all.end(), own.begin(), own.end());
  });
  keep_highest(all);
  std::ranges::sort(all, std::greater());
  return all;
}

/// How much the places around stand over their own rings.
float clutter_around(const RegionImage& smoothed, const Peak& peak, int ring) {
  constexpr int kReach = 4;
  const Size size = smoothed.region().size;
  std::vector<float> heights;
  for (int y = peak.y - kReach * ring; y <= peak.y + kReach * ring; y += ring) {
    for (int x = peak.x - kReach * ring; x <= peak.x + kReach * ring; x += ring) {
      if (std::min(x, y) < ring || x >= size.width - ring || y >= size.height - ring) continue;
      const float* at = smoothed.row(y) + x;
      const ptrdiff_t down = ring * smoothed.stride();
      heights.push_back(std::abs(at[0] - (at[-ring] + at[ring] + at[-down] + at[down]) / 4));
    }
  }
  return robust_deviation(heights);
}

/// From circles around the blob, on which a wire is a narrow peak on two opposite sides.
float line_height_of(const RegionImage& smoothed, Point centre, std::span<const Point> ways) {
  const size_t half = ways.size() / 2;
  std::vector<float> sums(half);
  for (const double reach : {1.2, 1.6, 2.0, 2.4}) {
    for (size_t i = 0; i < half; ++i)
      sums[i] += smoothed.at(centre + ways[i] * reach) + smoothed.at(centre - ways[i] * reach);
  }
  float highest = 0;
  for (size_t i = 0; i < half; ++i)
    highest = std::max(highest, sums[i] - (sums[(i + 2) % half] + sums[(i + half - 2) % half]) / 2);
  return highest;
}

std::optional<Blob> examine(const RegionImage& smoothed, const Peak& peak, float noise, int ring,
                            const std::array<Point, 8>& offsets, std::span<const Point> ways,
                            const BlobOptions& options) {
  const float* centre = smoothed.row(peak.y) + peak.x;
  const auto value = [&](Point offset) { return centre[std::lround(offset.y * smoothed.stride() + offset.x)]; };
  Point slope;
  std::vector<float> levels;
  for (const Point offset : offsets) {
    slope = slope + offset * ((value(offset) - value(offset * -1)) / dot(offset, offset) / offsets.size());
    levels.push_back((value(offset) + value(offset * -1)) / 2);
  }
  std::ranges::sort(levels);
  const float ground = std::midpoint(levels[3], levels[4]);
  const auto height_at = [&](int x, int y) {
    return centre[y * smoothed.stride() + x] - ground - slope.x * x - slope.y * y;
  };

  Blob blob{.height = *centre - ground};
  if (blob.height <= 0) return std::nullopt;
  // Its saddle: the highest level at which some straight way leads out to the ring. No wire is thin enough to slip by.
  double highest = 0;
  for (const Point way : ways) {
    // With the slope left in, or the end of a catheter would stand out.
    const auto at = [&](double share) -> double {
      return centre[std::lrint(way.y * share) * smoothed.stride() + std::lrint(way.x * share)] - ground;
    };
    if (at(1) > highest) highest = std::max(highest, std::min({at(1), at(0.8), at(0.6)}));
  }
  blob.isolation = 1 - highest / blob.height;
  if (blob.isolation < options.min_isolation) return std::nullopt;
  const float clutter = std::max(clutter_around(smoothed, peak, ring), noise / 2);
  blob.strength = blob.height / clutter;
  if (blob.strength < options.min_strength) return std::nullopt;

  // The centre of its cap, which lies over the wire and whatever else it touches.
  const double floor = (blob.height + highest) / 2;
  double mass = 0;
  for (int y = 1 - ring; y < ring; ++y) {
    for (int x = 1 - ring; x < ring; ++x) {
      const double height = height_at(x, y);
      if (height <= floor || x * x + y * y >= ring * ring) continue;
      ++blob.area;
      const double weight = height - floor;
      mass += weight;
      blob.centre = blob.centre + Point{1.0 * x, 1.0 * y} * weight;
    }
  }
  blob.centre = smoothed.region().corner() + Point{1.0 * peak.x, 1.0 * peak.y} + blob.centre / mass;
  blob.line_strength = line_height_of(smoothed, blob.centre, ways) / (3 * clutter);
  return blob;
}

}  // namespace

std::vector<Blob> find_blobs(const RegionImage& smoothed, const RegionImage* ridges, float noise,
                             const MarkerGeometry& geometry, const BlobOptions& options, const XrayKernels& kernels,
                             graph::Stripes& stripes) {
  const int ring = geometry.ring();
  const std::array<Point, 8> offsets = half_ring(ring);
  std::vector<Point> ways(56);
  for (size_t i = 0; i < ways.size(); ++i) {
    const double angle = 2 * std::numbers::pi * i / ways.size();
    ways[i] = Point{std::cos(angle), std::sin(angle)} * ring;
  }
  std::vector<Peak> examined;
  std::vector<Blob> blobs;
  for (const Peak& peak : find_peaks(smoothed, ridges, options.min_peak_strength * noise, ring, kernels, stripes)) {
    const auto covers = [&](const Peak& higher) {
      return std::max(std::abs(higher.x - peak.x), std::abs(higher.y - peak.y)) <= ring;
    };
    if (std::ranges::any_of(examined, covers)) continue;
    examined.push_back(peak);
    if (const std::optional<Blob> blob = examine(smoothed, peak, noise, ring, offsets, ways, options))
      blobs.push_back(*blob);
    if (examined.size() == options.max_examined) break;
  }
  return blobs;
}

}  // namespace saccade::enhance
