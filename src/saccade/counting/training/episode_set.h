#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "saccade/base/context.h"
#include "saccade/counting/sampling/predictive_sampler.h"
#include "saccade/counting/training/fit.h"
#include "saccade/counting/training/scored_episode.h"

namespace saccade::training {

/// Episodes to learn from or be tested on, and the ways of going through all of them.
class EpisodeSet {
 public:
  EpisodeSet(std::span<const Episode> episodes, sampling::Grid grid, Context context);

  /// Gives the selector for an episode, which may draw on the episode's own random numbers.
  using SelectorMaker = std::function<sampling::Selector(const ScoredEpisode&, std::mt19937&)>;
  struct Trial {
    Score score;
    std::vector<Sample> samples;                          ///< Of the states that it visited.
    std::vector<const sampling::Candidates*> candidates;  ///< For each sample.
  };
  [[nodiscard]] Trial try_selector(const SelectorMaker& make_selector, double target, uint32_t seed = 0) const;
  [[nodiscard]] Trial try_predictor(const sampling::Predictor& predictor, double target) const;
  [[nodiscard]] Score try_policy(const sampling::Policy& policy) const;
  [[nodiscard]] Score steady_score(size_t grid_index) const;

  /// Knows each second's accuracies beforehand.
  [[nodiscard]] sampling::Selector oracle(const ScoredEpisode& scored, double target) const;
  [[nodiscard]] const sampling::Grid& grid() const { return grid_; }

 private:
  sampling::Grid grid_;
  Context context_;
  std::vector<ScoredEpisode> episodes_;
};

}  // namespace saccade::training
