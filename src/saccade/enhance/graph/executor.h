#pragma once

#include "saccade/base/thread_pool.h"
#include "saccade/enhance/graph/thread_planner.h"

namespace saccade::graph {

/// Takes items through a graph's steps, one item at a time.
class Executor {
 public:
  /// The layout and the forecaster must outlive it.
  Executor(const Layout& layout, forecast::Forecaster& forecaster, const ManagerOptions& options);

  /// The item arrived at `arrival`, by the real clock. The forecaster learns from what it cost.
  ItemCost run(ItemAccess& item, Seconds arrival);

 private:
  /// Gives the CPU time of the other threads.
  Seconds run_step(ItemAccess& item, size_t step, int threads);

  const Layout& layout_;
  std::vector<std::vector<size_t>> waves_;
  ThreadPlanner planner_;
  std::vector<StepRun> runs_;
  ThreadPool pool_;
};

}  // namespace saccade::graph
