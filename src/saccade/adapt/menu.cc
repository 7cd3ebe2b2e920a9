#include "saccade/adapt/menu.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace saccade::adapt {
namespace {

constexpr std::array kThresholds{0.97, 0.95, 0.92, 0.9, 0.87, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5};
// A threshold that the best choice barely meets is met by the dearest alone, at many times the cost of the next.
constexpr double kLeeway = 0.02;
constexpr double kDoubt = 0.3;  // of the best choice's own error: the harder a scene, the less sure its predictions

double apart(double a, double b) { return std::abs(std::log(a / b)); }

}  // namespace

Menu make_menu(const Grid& grid, const Subject& subject, const models::Detector& detector) {
  std::map<Size, int> sides;
  for (const int side : grid.sides) {
    const Size seen = detector.seen_size(subject.frame, side);
    int& kept = sides.try_emplace(seen, side).first->second;
    if (apart(side, seen.shorter()) < apart(kept, seen.shorter())) kept = side;
  }
  const double source_rate = std::max(0.01, std::round(subject.frames_per_second * 100) / 100);
  Menu menu;
  for (const auto& [seen, side] : sides) {
    const double pixels = seen.area() + (subject.task == Task::kPose ? kPoseModelPixels : 0);
    for (const double rate : grid.rates) {
      const double real = std::min(rate, source_rate);
      menu.push_back({{side, rate}, {std::min(side, subject.frame.shorter()), real}, pixels * real});
      if (rate >= source_rate) break;
    }
  }
  std::ranges::stable_sort(menu, {}, &Choice::cost);
  return menu;
}

const Choice& nearest(std::span<const Choice> menu, const Configuration& wish) {
  return *std::ranges::min_element(menu, {}, [&](const Choice& choice) {
    return apart(choice.real.shorter_side, wish.shorter_side) +
           apart(choice.real.frames_per_second, wish.frames_per_second);
  });
}

const Choice& choose(std::span<const Choice> menu, const Grid& grid, std::span<const double> accuracies,
                     double target) {
  const auto accuracy = [&](const Choice& choice) { return accuracies[grid.index_of(choice.nominal).value()]; };
  const double best = accuracy(*std::ranges::max_element(menu, {}, accuracy));
  const double thrift = std::min((1 - target) / (1 - kHighestThriftyTarget), 1.0);
  const double reach = best - thrift * (kLeeway + kDoubt * (1 - best));
  const auto* const lower = std::ranges::find_if(kThresholds, [&](double threshold) { return threshold <= reach; });
  const double threshold = target <= reach                                                 ? target
                           : lower != kThresholds.end() && target <= kHighestThriftyTarget ? *lower
                                                                                           : reach;
  return *std::ranges::find_if(menu, [&](const Choice& choice) { return accuracy(choice) >= threshold; });
}

}  // namespace saccade::adapt
