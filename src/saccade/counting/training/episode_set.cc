#include "saccade/counting/training/episode_set.h"

#include "saccade/base/parallel.h"

namespace saccade::training {

EpisodeSet::EpisodeSet(std::span<const Episode> episodes, sampling::Grid grid, Context context)
    : grid_(std::move(grid)), context_(std::move(context)) {
  episodes_ = in_parallel(episodes.size(), context_.threads, [&](size_t index) {
    context_.checkpoint({"Replaying every configuration", 1.0 * index / episodes.size()});
    return ScoredEpisode(episodes[index], grid_);
  });
}

EpisodeSet::Trial EpisodeSet::try_selector(const SelectorMaker& make_selector, double target, uint32_t seed) const {
  const auto go_through = [&](size_t index) {
    context_.checkpoint({"Running the closed loop", 1.0 * index / episodes_.size()});
    const ScoredEpisode& scored = episodes_[index];
    std::mt19937 random(seed * episodes_.size() + index);
    const sampling::Selector selector = make_selector(scored, random);
    Trial trial;
    const auto noting = [&](const sampling::Features& features, Seconds now,
                            std::span<const sampling::Candidate> candidates) {
      if (auto accuracies = scored.accuracies(now)) trial.samples.push_back({features, std::move(*accuracies)});
      return selector(features, now, candidates);
    };
    trial.score = scored.score(
        replay(scored.episode(),
               {.mode = sampling::Policy::Mode::kPredict, .grid = grid_, .accuracy = target, .selector = noting}));
    trial.candidates.assign(trial.samples.size(), &scored.candidates());
    return trial;
  };
  Trial total;
  for (Trial& trial : in_parallel(episodes_.size(), context_.threads, go_through)) {
    total.score += trial.score;
    std::ranges::move(trial.samples, std::back_inserter(total.samples));
    std::ranges::move(trial.candidates, std::back_inserter(total.candidates));
  }
  return total;
}

EpisodeSet::Trial EpisodeSet::try_predictor(const sampling::Predictor& predictor, double target) const {
  return try_selector([&](const ScoredEpisode&, std::mt19937&) { return sampling::predicting(predictor, target); },
                      target);
}

Score EpisodeSet::try_policy(const sampling::Policy& policy) const {
  const auto go_through = [&](size_t index) {
    return episodes_[index].score(replay(episodes_[index].episode(), policy));
  };
  Score total;
  for (const Score& score : in_parallel(episodes_.size(), context_.threads, go_through)) total += score;
  return total;
}

Score EpisodeSet::steady_score(size_t grid_index) const {
  Score total;
  for (const ScoredEpisode& scored : episodes_) total += scored.steady_score(grid_index);
  return total;
}

sampling::Selector EpisodeSet::oracle(const ScoredEpisode& scored, double target) const {
  return
      [this, &scored, target](const sampling::Features&, Seconds now, std::span<const sampling::Candidate> candidates) {
        const auto accuracies = scored.accuracies(now);
        return accuracies ? sampling::choose(candidates, grid_, *accuracies, target) : candidates.front();
      };
}

}  // namespace saccade::training
