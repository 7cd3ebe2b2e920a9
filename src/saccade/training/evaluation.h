#pragma once

#include "saccade/training/course.h"

namespace saccade::training {

struct Standing {
  std::string name;
  Score score;
  /// The share of choices within 5% of the oracle's accuracy and 10% of its work, as in PFad's Table II.
  std::optional<double> like_oracle;
};

/// The predictor, profiling, the best steady configuration, a rule on speed, and the oracle, in that order. The
/// steady one and the rule are tuned on the test itself: the cheapest that match the predictor, or else the best.
std::vector<Standing> compare_methods(const adapt::Predictor& predictor, const Course& test, double target);

/// The predictor as it is when trained without some of the features.
std::vector<Standing> ablate(const adapt::Predictor& predictor, std::span<const Sample> samples, const Course& test,
                             double target);

}  // namespace saccade::training
