#pragma once

#include <numeric>
#include <span>

#include "saccade/enhance/blobs.h"

namespace saccade::enhance {

/// Two blobs that may be a balloon's markers.
struct MarkerPair {
  Blob first, second;

  [[nodiscard]] Point middle() const { return (first.centre + second.centre) / 2; }
  [[nodiscard]] Point axis() const { return second.centre - first.centre; }
  [[nodiscard]] double distance() const { return length(axis()); }
  [[nodiscard]] float strength() const { return std::min(first.strength, second.strength); }
  [[nodiscard]] float isolation() const { return std::min(first.isolation, second.isolation); }
  [[nodiscard]] float height() const { return std::midpoint(first.height, second.height); }
  /// Of their areas, up to 1.
  [[nodiscard]] float likeness() const { return std::min(first.area, second.area) / std::max(first.area, second.area); }
  /// With its markers in the order of `other`'s.
  [[nodiscard]] MarkerPair facing(const MarkerPair& other) const {
    return dot(axis(), other.axis()) < 0 ? MarkerPair{second, first} : *this;
  }
};

/// How far their two blobs lie apart, the lesser first.
inline std::pair<double, double> steps_between(const MarkerPair& a, const MarkerPair& b) {
  return std::minmax({length(a.first.centre - b.first.centre), length(a.second.centre - b.second.centre)});
}

/// Whether one blob stood still while the other moved, as when a marker has been left behind for a clip.
bool is_pinned(const MarkerPair& before, const MarkerPair& after, const MarkerGeometry& geometry,
               const PairOptions& options);

/// Whether the two have much the same length and direction, wherever they are.
bool has_shape_of(const MarkerPair& pair, const MarkerPair& other, const ShapeTolerance& tolerance);

/// The few likeliest pairs at the known distance. Once markers are known, only pairs much like them.
std::vector<MarkerPair> select_pairs(std::span<const Blob> blobs, const MarkerGeometry& geometry,
                                     const std::optional<MarkerPair>& markers, const PairOptions& options);

}  // namespace saccade::enhance
