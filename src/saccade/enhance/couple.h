#pragma once

#include <numeric>
#include <span>

#include "saccade/enhance/spots.h"

namespace saccade::enhance {

/// Two spots that may be a balloon's markers.
struct Couple {
  Spot first, second;

  [[nodiscard]] Point middle() const { return (first.centre + second.centre) / 2; }
  [[nodiscard]] Point axis() const { return second.centre - first.centre; }
  [[nodiscard]] double distance() const { return length(axis()); }
  [[nodiscard]] float strength() const { return std::min(first.strength, second.strength); }
  [[nodiscard]] float isolation() const { return std::min(first.isolation, second.isolation); }
  [[nodiscard]] float height() const { return std::midpoint(first.height, second.height); }
  /// Of their areas, up to 1.
  [[nodiscard]] float likeness() const { return std::min(first.area, second.area) / std::max(first.area, second.area); }
  /// With its markers in the order of `other`'s.
  [[nodiscard]] Couple facing(const Couple& other) const {
    return dot(axis(), other.axis()) < 0 ? Couple{second, first} : *this;
  }
};

/// How far their two spots lie apart, the lesser first.
inline std::pair<double, double> steps_between(const Couple& a, const Couple& b) {
  return std::minmax({length(a.first.centre - b.first.centre), length(a.second.centre - b.second.centre)});
}

/// Whether one spot stood still while the other moved, as when a marker has been left behind for a clip.
bool is_pinned(const Couple& before, const Couple& after, const Gauge& gauge);

/// Whether a balloon could have gone from one to the other between two frames, wherever they are.
bool has_shape_of(const Couple& couple, const Couple& before);

/// Couple selection: the few likeliest pairs at the known distance. Once markers are known, only pairs much like them.
std::vector<Couple> select_couples(std::span<const Spot> spots, const Gauge& gauge,
                                   const std::optional<Couple>& awaited);

}  // namespace saccade::enhance
