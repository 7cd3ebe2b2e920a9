#pragma once

#include "saccade/library/pipeline/registry.h"
#include "saccade/library/pipeline/runner.h"

namespace saccade::pipeline {

struct UpdateOptions {
  Allocation allocation = Allocation::kShared;
  bool retry = false;  ///< Also the files that were set aside.
  RemoteWorkers* remote = nullptr;
  std::optional<int> workers;  ///< In place of the runner's, with `remote`.
};

struct UpdateReport {
  /// Numbers of files.
  struct Counts {
    int made = 0, skipped = 0, set_aside = 0, pending = 0;
  };
  Plan plan;
  std::map<std::string, Counts> features;  ///< Those that are published.
  int files = 0;                           ///< That lacked any. Identical copies count once.
  RunStats stats;
  std::vector<std::string> warnings;
  std::vector<std::string> faults;  ///< That keep a whole pipeline from running.
};

/// Makes the published features that the library's files lack or have in a stale version, and gives trials their share.
/// Each result is committed as it is made. The caller holds the registry's lock.
UpdateReport update(library::Library& library, Runner& runner, const UpdateOptions& options = {});

}  // namespace saccade::pipeline
