#include "saccade/counting/tracking/rejoining.h"

#include <cmath>

namespace saccade::tracking {

std::optional<double> difference(const std::optional<Appearance>& a, const std::optional<Appearance>& b) {
  if (!a || !b) return std::nullopt;
  double sum = 0;
  for (size_t i = 0; i < a->size(); ++i) sum += std::abs((*a)[i] - (*b)[i]);
  return sum / a->size();
}

double rejoining_cost(const TrackEnd& lost, const TrackEnd& found, bool limbs) {
  // How much of each makes a cost of 1. Lengths are in the object's sizes.
  const double place_slack = limbs ? 1.5 : 0.8;
  constexpr double kSlackForTravel = 0.45;  // of the way that it went unseen
  const double slack_a_second = limbs ? 2.5 : 0.2;
  const double size_slack = std::log(limbs ? 4 : 2.1);
  const double colour_slack = limbs ? 0.5 : 0.16;

  const double gap = (found.time - lost.time).count();
  if (gap <= 0) return HUGE_VAL;
  const double scale = std::sqrt(lost.box.scale() * found.box.scale());
  const Point travel = (lost.velocity + found.velocity) * (gap / 2);
  const double off = length(found.box.centre() - lost.box.centre() - travel) /
                     (scale * (place_slack + slack_a_second * gap) + kSlackForTravel * length(travel));
  // A size a second may be jitter.
  const double turn =
      limbs ? 0
            : length(found.velocity - lost.velocity) / (scale + (length(found.velocity) + length(lost.velocity)) / 2);
  const double growth = std::log(found.box.scale() / lost.box.scale()) / size_slack;
  const double colour = difference(lost.appearance, found.appearance).value_or(0) / colour_slack;
  return std::sqrt(off * off + turn * turn + growth * growth + colour * colour);
}

}  // namespace saccade::tracking
