#pragma once

#include "saccade/base/thread_pool.h"
#include "saccade/enhance/graph/thread_planner.h"

namespace saccade::graph {

struct RunOptions {
  /// Threads that run the source and the independent operators a few items ahead. With none, all steps take turns.
  int readers = 0;
  /// Without one, nothing is forecast and the steps have one thread.
  forecast::Forecaster* forecaster = nullptr;
  ManagerOptions manager;
  /// Costs are CPU time, not elapsed time. Not for steps that wait for threads of their own, as models do.
  bool cpu_time = false;
};

/// Takes items through a graph's steps, one item at a time.
class Executor {
 public:
  /// The layout must outlive it.
  Executor(const Layout& layout, const RunOptions& options);

  /// Runs the source or an independent operator, on any thread, and gives its cost.
  Seconds read(size_t index, const std::function<void()>& work) const;
  /// The item arrived at `arrival`, by the real clock, and `reading` is what read() gave for it.
  void run(ItemAccess& item, std::span<const Seconds> reading, Seconds arrival);
  /// After run(), if there is a forecaster.
  ItemCost learn(ItemAccess& item, std::span<const Seconds> reading);

  /// In the layout's order, reading first.
  [[nodiscard]] const std::vector<StepCost>& costs() const { return costs_; }

 private:
  [[nodiscard]] Seconds meter() const;
  /// Gives the CPU time of the other threads.
  Seconds run_step(ItemAccess& item, size_t step, int threads);

  const Layout& layout_;
  bool cpu_time_;
  std::vector<std::vector<size_t>> waves_;
  std::optional<ThreadPlanner> planner_;
  std::vector<StepCost> costs_;
  std::vector<StepRun> runs_;
  Seconds overhead_{}, latency_{}, delayed_latency_{};
  ThreadPool pool_;
};

}  // namespace saccade::graph
