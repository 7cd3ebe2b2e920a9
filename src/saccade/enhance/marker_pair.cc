#include "saccade/enhance/marker_pair.h"

namespace saccade::enhance {
namespace {

double likeness(double a, double b) { return std::min(a, b) / std::max(a, b); }

}  // namespace

bool has_shape_of(const MarkerPair& pair, const MarkerPair& other, const ShapeTolerance& tolerance) {
  return likeness(pair.distance(), other.distance()) > tolerance.min_length_likeness &&
         std::abs(dot(pair.axis(), other.axis())) > tolerance.min_cosine * pair.distance() * other.distance();
}

bool is_pinned(const MarkerPair& before, const MarkerPair& after, const MarkerGeometry& geometry,
               const PairOptions& options) {
  const auto [lesser, greater] = steps_between(before, after);
  return lesser < options.max_pinned_step * geometry.diameter && greater > options.min_pinned_ratio * lesser + 1;
}

std::vector<MarkerPair> select_pairs(std::span<const Blob> blobs, const MarkerGeometry& geometry,
                                     const std::optional<MarkerPair>& markers, const PairOptions& options) {
  std::vector<std::pair<double, MarkerPair>> ranked;
  for (size_t a = 0; a < blobs.size(); ++a) {
    for (size_t b = a + 1; b < blobs.size(); ++b) {
      const MarkerPair pair{blobs[a], blobs[b]};
      const double heights = likeness(blobs[a].height, blobs[b].height), areas = pair.likeness();
      if (markers && !has_shape_of(pair, *markers, options.from_markers)) continue;
      if (pair.distance() < geometry.nearest || pair.distance() > geometry.farthest) continue;
      if (heights < options.min_height_likeness || areas < options.min_area_likeness) continue;
      // Markers lie on a wire, which sets them apart from a crowd of clips before any wire is traced.
      const double line_strength = std::clamp(std::min(blobs[a].line_strength, blobs[b].line_strength),
                                              options.min_ranked_line_strength, options.max_ranked_line_strength);
      const double merit = std::min(pair.strength(), options.max_ranked_strength) *
                           std::min(pair.isolation(), options.max_ranked_isolation) * std::sqrt(heights * areas) *
                           line_strength * line_strength;
      ranked.emplace_back(merit, pair);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<MarkerPair> pairs(std::min(ranked.size(), options.max_pairs));
  for (size_t i = 0; i < pairs.size(); ++i) pairs[i] = ranked[i].second;
  return pairs;
}

}  // namespace saccade::enhance
