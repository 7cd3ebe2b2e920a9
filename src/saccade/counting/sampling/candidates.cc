#include "saccade/counting/sampling/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace saccade::sampling {
namespace {

constexpr std::array kThresholds{0.97, 0.95, 0.92, 0.9, 0.87, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5};
// A threshold that the best choice barely meets is met by the costliest alone, at many times the cost of the next.
constexpr double kLeeway = 0.02;
constexpr double kDoubt = 0.3;  // of the best choice's own error: the harder a scene, the less sure its predictions

double apart(double a, double b) { return std::abs(std::log(a / b)); }

}  // namespace

Candidates make_candidates(const Grid& grid, const StreamSpec& stream, const inference::Detector& detector) {
  std::map<Size, int> sides;
  for (const int side : grid.sides) {
    const Size seen = detector.seen_size(stream.frame, side);
    int& kept = sides.try_emplace(seen, side).first->second;
    if (apart(side, seen.shorter()) < apart(kept, seen.shorter())) kept = side;
  }
  const double source_rate = std::max(0.01, std::round(stream.frames_per_second * 100) / 100);
  const auto largest_side = static_cast<int>(detector.traits().enlargement * stream.frame.shorter());
  Candidates candidates;
  for (const auto& [seen, side] : sides) {
    const double pixels = seen.area() + (stream.task == Task::kPose ? kPoseModelPixels : 0);
    for (const double rate : grid.rates) {
      const double real = std::min(rate, source_rate);
      candidates.push_back({{side, rate}, {std::min(side, largest_side), real}, pixels * real});
      if (rate >= source_rate) break;
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::cost);
  return candidates;
}

Candidates with_finer_steps(const Candidates& candidates, const StreamSpec& stream,
                            const inference::Detector& detector) {
  constexpr std::array kSides{128, 160, 192, 288, 416, 576};
  Candidates all = candidates;
  for (const int side : kSides) {
    const int like = nearest(candidates, {side, 1}).real.shorter_side;
    if (side > detector.traits().enlargement * stream.frame.shorter() || like == side) continue;
    for (const Candidate& one : candidates) {
      const double rate = one.real.frames_per_second;
      if (one.real.shorter_side == like)
        all.push_back({one.nominal, {side, rate}, detector.seen_size(stream.frame, side).area() * rate});
    }
  }
  std::ranges::stable_sort(all, {}, &Candidate::cost);
  return all;
}

const Candidate& nearest(std::span<const Candidate> candidates, const Configuration& wish) {
  return *std::ranges::min_element(candidates, {}, [&](const Candidate& choice) {
    return apart(choice.real.shorter_side, wish.shorter_side) +
           apart(choice.real.frames_per_second, wish.frames_per_second);
  });
}

const Candidate& choose(std::span<const Candidate> candidates, const Grid& grid, std::span<const double> accuracies,
                        double target) {
  const auto accuracy = [&](const Candidate& choice) { return accuracies[grid.index_of(choice.nominal).value()]; };
  const double best = accuracy(*std::ranges::max_element(candidates, {}, accuracy));
  const double economy = std::min((1 - target) / (1 - kHighestEconomicalTarget), 1.0);
  const double reach = best - economy * (kLeeway + kDoubt * (1 - best));
  const auto* const lower = std::ranges::find_if(kThresholds, [&](double threshold) { return threshold <= reach; });
  const double threshold = target <= reach                                                    ? target
                           : lower != kThresholds.end() && target <= kHighestEconomicalTarget ? *lower
                                                                                              : reach;
  return *std::ranges::find_if(candidates, [&](const Candidate& choice) { return accuracy(choice) >= threshold; });
}

}  // namespace saccade::sampling
