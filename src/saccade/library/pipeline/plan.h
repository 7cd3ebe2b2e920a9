#pragma once

#include <set>

#include "saccade/library/operators/kind.h"

namespace saccade::pipeline {

/// One operator with its settings and inputs, however many pipelines have it.
struct PlanStep {
  std::string name;  ///< No other step has it.
  const operators::Kind* kind = nullptr;
  operators::Settings settings;
  std::vector<size_t> inputs;  ///< Earlier steps.
  std::string signature;       ///< Of all that its result depends on, but for the file.
};

/// What one pipeline yields.
struct Feature {
  std::string name, description;
  size_t output = 0;
  std::set<std::string> classes;  ///< That it is for. None means all.
  std::string signature;
  std::map<Path, Path> files;           ///< That it needs: where each was when it was written, and where it is.
  std::map<std::string, size_t> steps;  ///< By the names that it gives them.
};

/// Pipelines, merged into one graph.
struct Plan {
  std::vector<PlanStep> steps;
  std::vector<Feature> features;
  /// The step that gives the class, if any feature is only for some. It and its inputs come before all others.
  std::optional<size_t> gate;

  [[nodiscard]] operators::Type type_of(const Feature& feature) const { return steps[feature.output].kind->gives; }
  /// The step and all that lead to it.
  [[nodiscard]] std::set<size_t> lineage(size_t step) const;
  /// For each step, the features that need it, whether as an input or for their class.
  [[nodiscard]] std::vector<std::vector<size_t>> users() const;
  /// For each step, whether it keeps a worker's share even when it has no work: samplers, and those that are shared.
  [[nodiscard]] std::vector<bool> residents() const;
};

}  // namespace saccade::pipeline
