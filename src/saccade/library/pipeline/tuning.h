#pragma once

#include "saccade/library/pipeline/examples.h"
#include "saccade/library/pipeline/runner.h"
#include "saccade/library/pipeline/source.h"

namespace saccade::pipeline {

struct TuningOptions {
  /// Values to try for each "STEP.PARAMETER". None: those that the operators suggest.
  std::map<std::string, std::vector<std::string>> choices;
  double tolerance = 0.01;  ///< Of the score that may be given up for speed.
  int rounds = 3;           ///< Each changes one parameter.
};

struct Variant {
  std::map<std::string, std::string> changes;
  double score = 0;  ///< The mean agreement with the labels. A vector gives its nearest other example's labels.
  Seconds cost{};    ///< For each example.
  std::string failure;
};

struct Tuning {
  std::vector<Variant> variants;  ///< The first has no changes.
  size_t best = 0;
};

/// The cheapest of those that score within `tolerance` of the best, unless `current` is among them and nearly as cheap.
size_t choose_variant(std::span<const Variant> variants, size_t current, double tolerance);

/// In each round, every variant that is one change from the best so far runs on the examples, all in one graph.
/// Throws if the pipeline as it stands cannot run on them.
Tuning tune(Runner& runner, const SourcesByName& published, const Source& source, const Examples& examples,
            const TuningOptions& options);

}  // namespace saccade::pipeline
