#pragma once

#include "saccade/library/pipeline/registry.h"
#include "saccade/library/pipeline/runner.h"

namespace saccade::pipeline {

/// A version beside the published one, on the same files.
struct Comparison {
  struct Side {
    FeatureResult feature_result;
    Seconds cost{};
  };
  struct File {
    Path path;
    Side candidate, published;
    double agreement = 1;
  };
  std::optional<int> published;  ///< Its number, if there is one.
  std::vector<File> files;       ///< Those that agree least come first.
  size_t library_files = 0;
  std::vector<std::string> faults;
};

/// Runs it on `share` of the library's files, or else on a tenth of them, from 10 to 100. Nothing is stored.
Comparison try_on_library(library::Library& library, Runner& runner, const Source& source, std::optional<double> share);

/// On the files that have arrived since the trial began. Nothing is run.
Comparison report_of_trial(library::Library& library, const Version& trial);

}  // namespace saccade::pipeline
