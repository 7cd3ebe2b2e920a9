#include "saccade/enhance/couple.h"

namespace saccade::enhance {
namespace {

double likeness(double a, double b) { return std::min(a, b) / std::max(a, b); }

bool is_shaped_like(const Couple& couple, const Couple& other, double least_likeness, double least_cosine) {
  return likeness(couple.distance(), other.distance()) > least_likeness &&
         std::abs(dot(couple.axis(), other.axis())) > least_cosine * couple.distance() * other.distance();
}

// Another balloon, of another length or lie, would smear the picture.
bool could_be(const Couple& couple, const Couple& markers) { return is_shaped_like(couple, markers, 0.8, 0.8); }

}  // namespace

bool is_pinned(const Couple& before, const Couple& after, const Gauge& gauge) {
  const auto [lesser, greater] = steps_between(before, after);
  return lesser < 0.2 * gauge.diameter && greater > 3 * lesser + 1;
}

bool has_shape_of(const Couple& couple, const Couple& before) { return is_shaped_like(couple, before, 0.87, 0.93); }

std::vector<Couple> select_couples(std::span<const Spot> spots, const Gauge& gauge,
                                   const std::optional<Couple>& awaited) {
  constexpr size_t kMostCouples = 24;
  constexpr float kStrongEnough = 15;
  std::vector<std::pair<double, Couple>> ranked;
  for (size_t a = 0; a < spots.size(); ++a) {
    for (size_t b = a + 1; b < spots.size(); ++b) {
      const Couple couple{spots[a], spots[b]};
      const double heights = likeness(spots[a].height, spots[b].height), areas = couple.likeness();
      if (awaited && !could_be(couple, *awaited)) continue;
      if (couple.distance() < gauge.nearest || couple.distance() > gauge.farthest || heights < 0.25 || areas < 0.35)
        continue;
      // Markers lie on a wire, which sets them apart from a crowd of clips before any wire is traced.
      const double threaded = std::clamp(std::min(spots[a].threaded, spots[b].threaded), 1.5F, 5.0F);
      const double merit = std::min(couple.strength(), kStrongEnough) * std::min(couple.isolation(), 0.65F) *
                           std::sqrt(heights * areas) * threaded * threaded;
      ranked.emplace_back(merit, couple);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Couple> couples(std::min(ranked.size(), kMostCouples));
  for (size_t i = 0; i < couples.size(); ++i) couples[i] = ranked[i].second;
  return couples;
}

}  // namespace saccade::enhance
