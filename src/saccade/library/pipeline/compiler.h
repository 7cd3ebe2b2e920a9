#pragma once

#include "saccade/library/pipeline/parameters.h"
#include "saccade/library/pipeline/plan.h"

namespace saccade::pipeline {

/// The pipeline whose tag decides which others run.
inline constexpr const char* kClassPipeline = "class";

/// Turns pipelines into one graph, in which the same operator on the same inputs stands once.
class PipelineCompiler {
 public:
  /// A pipeline may use these by name. They hide built-in ones.
  explicit PipelineCompiler(SourcesByName published = {}) : published_(std::move(published)) {}

  /// A feature for each source, in order. Errors name the file, the line and the steps concerned.
  Plan compile(std::span<const Source> sources);
  /// Nothing if it has an error.
  std::optional<Plan> try_compile(const Source& source);

 private:
  class Expansion;

  SourcesByName published_;
  ParameterReader parameters_;
};

}  // namespace saccade::pipeline
