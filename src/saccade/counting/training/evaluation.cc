#include "saccade/counting/training/evaluation.h"

#include <algorithm>
#include <format>

#include "saccade/counting/sampling/policy.h"

namespace saccade::training {
namespace {

MethodScore best_rival(const std::vector<MethodScore>& rivals, const Score& to_match) {
  return *std::ranges::min_element(rivals, {}, [&](const MethodScore& rival) {
    return std::pair(std::max(0.0, to_match.accuracy() - rival.score.accuracy()), rival.score.work);
  });
}

std::vector<MethodScore> steady_rivals(const EpisodeSet& test) {
  std::vector<MethodScore> rivals;
  rivals.reserve(test.grid().size());
  for (size_t index = 0; index < test.grid().size(); ++index)
    rivals.push_back({"fixed " + test.grid().at(index).text(), test.steady_score(index)});
  return rivals;
}

/// One resolution, and so many frames for each of its own sizes that the fastest object moves.
std::vector<MethodScore> speed_rules(const EpisodeSet& test, double target) {
  std::vector<MethodScore> rivals;
  for (const int side : test.grid().sides) {
    for (const double frames : {1, 2, 4, 8, 16}) {
      const auto rule = [&](const sampling::Features& features, Seconds,
                            std::span<const sampling::Candidate> candidates) {
        return sampling::nearest(candidates, {side, std::max(frames * sampling::top_speed(features), 0.01)});
      };
      rivals.push_back({std::format("speed rule {}p@{}x", side, frames),
                        test.try_selector([&](const ScoredEpisode&, std::mt19937&) { return rule; }, target).score});
    }
  }
  return rivals;
}

double like_oracle(const sampling::Predictor& predictor, const EpisodeSet::Trial& states, double target) {
  double alike = 0;
  for (size_t i = 0; i < states.samples.size(); ++i) {
    const Sample& sample = states.samples[i];
    const sampling::Candidate& ours =
        sampling::choose(*states.candidates[i], predictor.grid, predictor.predict(sample.features), target);
    const sampling::Candidate& best =
        sampling::choose(*states.candidates[i], predictor.grid, sample.accuracies, target);
    const auto accuracy = [&](const sampling::Candidate& choice) {
      return sample.accuracies[predictor.grid.index_of(choice.nominal).value()];
    };
    alike += std::abs(accuracy(ours) - accuracy(best)) <= 0.05 && std::abs(ours.cost / best.cost - 1) <= 0.1 ? 1 : 0;
  }
  return alike / std::max<size_t>(states.samples.size(), 1);
}

}  // namespace

std::vector<MethodScore> compare_methods(const sampling::Predictor& predictor, const EpisodeSet& test, double target) {
  const Score ours = test.try_predictor(predictor, target).score;
  const sampling::Policy profiling{
      .mode = sampling::Policy::Mode::kProfile, .predictor = predictor, .grid = predictor.grid, .accuracy = target};
  return {{"predict", ours},
          {"profile", test.try_policy(profiling)},
          best_rival(steady_rivals(test), ours),
          best_rival(speed_rules(test, target), ours),
          {"oracle",
           test.try_selector([&](const ScoredEpisode& scored, std::mt19937&) { return test.oracle(scored, target); },
                             target)
               .score}};
}

std::vector<MethodScore> ablate(const sampling::Predictor& predictor, std::span<const Sample> samples,
                                const EpisodeSet& test, double target) {
  using namespace sampling;
  const auto without = [](std::initializer_list<Quantity> quantities, FeatureMask mask = {}) {
    for (const Quantity quantity : quantities) mask.set(quantity);
    return mask;
  };
  const FeatureMask object_level = without({kPairDistance, kRelativeVelocity, kObjectCount});
  const std::vector<std::pair<std::string, FeatureMask>> variants{
      {"all features", {}},
      {"object-level only", object_level},
      {"- no position change", without({kPositionChange}, object_level)},
      {"- no size change", without({kSizeChange}, object_level)},
      {"- no aspect change", without({kAspectChange}, object_level)},
      {"video-level only", ~object_level}};
  std::vector<MethodScore> scores;
  for (const auto& [name, mask] : variants) {
    const Predictor variant = fit(predictor, samples, mask);
    const EpisodeSet::Trial trial = test.try_predictor(variant, target);
    scores.push_back({name, trial.score, like_oracle(variant, trial, target)});
  }
  return scores;
}

}  // namespace saccade::training
