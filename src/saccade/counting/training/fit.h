#pragma once

#include <bitset>
#include <span>

#include "saccade/counting/sampling/predictor.h"

namespace saccade::training {

/// A state that the closed loop was in, and how each configuration of the grid did next.
struct Sample {
  sampling::Features features;
  std::vector<double> accuracies;
};

/// Quantities that a predictor is not shown.
using FeatureMask = std::bitset<sampling::kQuantities>;

/// `predictor` with its weights and range means learnt from the samples. The same samples give the same result.
sampling::Predictor fit(sampling::Predictor predictor, std::span<const Sample> samples, FeatureMask mask = {});

}  // namespace saccade::training
