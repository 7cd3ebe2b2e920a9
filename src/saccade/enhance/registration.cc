#include "saccade/enhance/registration.h"

namespace saccade::enhance {
namespace {

Look appearance_of(const Field& smoothed, const Couple& couple, const Gauge& gauge) {
  constexpr int kLanes = 7;
  constexpr int kStations = Look().size() / kLanes;
  const Point lane = Point{-couple.axis().y, couple.axis().x} * (gauge.diameter / 2 / couple.distance());

  Look look{};
  for (int station = 0; station < kStations; ++station) {
    const Point first =
        lerp(couple.first.centre, couple.second.centre, station / (kStations - 1.0)) - lane * (kLanes / 2.0 - 0.5);
    const std::span<float> across = std::span(look).subspan(station * kLanes, kLanes);
    for (int i = 0; i < kLanes; ++i) across[i] = smoothed.at(first + lane * i);
    const float near = across.front(), far = across.back();  // the anatomy behind, which slides past
    for (int i = 0; i < kLanes; ++i) across[i] -= near + (far - near) * i / (kLanes - 1);
  }
  const float norm = std::sqrt(std::transform_reduce(look.begin(), look.end(), look.begin(), 1e-6F));
  for (float& value : look) value /= norm;
  return look;
}

/// Nothing if it cannot be the same couple.
std::optional<double> change_from(const Trail& trail, const Couple& couple, const Gauge& gauge) {
  const Point shift = (couple.middle() - trail.couple.middle()) / (trail.missed + 1);
  const double moved = std::min(length(shift), length(shift - trail.step)) / gauge.longest_step;
  const double faded = std::abs(std::log(couple.height() / trail.couple.height()));
  if (moved > 1 || faded > 1 || !has_shape_of(couple, trail.couple)) return std::nullopt;
  const Couple facing = couple.facing(trail.couple);
  return moved + faded + length(facing.axis() - trail.couple.axis()) / gauge.diameter / 2 +
         (is_pinned(trail.couple, facing, gauge) ? 2 : 0);
}

}  // namespace

std::vector<Match> register_couples(const Field& smoothed, std::span<const Couple> couples,
                                    std::span<const Trail> trails, const Gauge& gauge) {
  std::vector<std::tuple<double, size_t, size_t>> options;
  std::vector<Match> matches;
  for (const Couple& couple : couples) {
    for (size_t trail = 0; trail < trails.size(); ++trail) {
      if (const auto change = change_from(trails[trail], couple, gauge))
        options.emplace_back(*change, matches.size(), trail);
    }
    matches.push_back({couple});
  }
  std::ranges::sort(options);
  std::vector<bool> taken(trails.size());
  for (const auto& [change, couple, trail] : options) {
    if (taken[trail] || matches[couple].trail) continue;
    taken[trail] = true;
    matches[couple] = {.couple = couples[couple].facing(trails[trail].couple),
                       .trail = trail,
                       .turned = dot(couples[couple].axis(), trails[trail].couple.axis()) < 0};
  }
  for (Match& match : matches) {
    match.look = appearance_of(smoothed, match.couple, gauge);
    if (match.trail)
      match.difference =
          1 - std::transform_reduce(match.look.begin(), match.look.end(), trails[*match.trail].look.begin(), 0.0F);
  }
  return matches;
}

}  // namespace saccade::enhance
