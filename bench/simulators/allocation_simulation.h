#pragma once

#include "saccade/library/pipeline/allocator.h"

namespace saccade::pipeline {

/// Workers that each serve one step at a time, as containers do, and lend nothing.
struct Cluster {
  std::function<int(Seconds)> workers;  ///< At a time. One that is taken back loses the run that it was in.
  Seconds period = 1s;                  ///< Between allocations.
  std::vector<Seconds> start_up;        ///< For each step: what a worker needs before its first run there.
};

struct Batch {
  Needs needs;
  std::vector<StepProfile> profiles;
  int64_t items = 0;
  /// Of a run that starts as one of `concurrency` at its step. Zero if the step does not apply.
  std::function<Seconds(int64_t item, size_t step, int concurrency)> cost;
};

struct ClusterOutcome {
  Seconds elapsed{};
  Seconds offered{};                          ///< Workers times time.
  std::vector<std::vector<int>> allocations;  ///< One for each period.
};

/// Plays a batch through the Allocator and the ItemQueues that real runs use.
ClusterOutcome simulate(Allocation allocation, const Batch& batch, const Cluster& cluster);

}  // namespace saccade::pipeline
