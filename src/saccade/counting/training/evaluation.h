#pragma once

#include "saccade/counting/training/episode_set.h"

namespace saccade::training {

struct MethodScore {
  std::string name;
  Score score;
  /// The share of choices within 5% of the oracle's accuracy and 10% of its work, as in PFad's Table II.
  std::optional<double> like_oracle;
};

/// The predictor, profiling, the best steady configuration, a rule on speed, and the oracle, in that order. The
/// steady one and the rule are tuned on the test itself: the cheapest that match the predictor, or else the best.
std::vector<MethodScore> compare_methods(const sampling::Predictor& predictor, const EpisodeSet& test, double target);

/// The predictor as it is when trained without some of the features.
std::vector<MethodScore> ablate(const sampling::Predictor& predictor, std::span<const Sample> samples,
                                const EpisodeSet& test, double target);

}  // namespace saccade::training
