#pragma once

#include <bitset>
#include <span>

#include "saccade/adapt/predictor.h"

namespace saccade::training {

/// A state that the closed loop was in, and how each configuration of the grid did next.
struct Sample {
  adapt::Features features;
  std::vector<double> accuracies;
};

/// Quantities that a predictor is not shown.
using Blindness = std::bitset<adapt::kQuantities>;

/// `predictor` with its weights and range means learnt from the samples. The same samples give the same result.
adapt::Predictor fit(adapt::Predictor predictor, std::span<const Sample> samples, Blindness blindness = {});

}  // namespace saccade::training
