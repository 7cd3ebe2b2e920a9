#pragma once

#include "saccade/base/context.h"
#include "saccade/library/pipeline/flow.h"
#include "saccade/library/pipeline/remote_workers.h"

namespace saccade::pipeline {

inline constexpr int kMostTries = 3;

/// Files to take through a plan. The hooks are called by one thread at a time.
struct Job {
  const Plan& plan;
  std::string stage;
  std::vector<std::vector<library::Location>> files;  ///< Each with its identical copies.
  std::optional<int> workers;                         ///< In place of the runner's.
  FlowOptions flow;                                   ///< But for the workers.
  RemoteWorkers* remote = nullptr;                    ///< Runs the steps, if they are not to run here.

  /// Fills in what is known of it, and takes away the features that it does not need.
  std::function<void(Item&)> prepare = [](Item&) {};
  /// A step has ended; or, without one, the item has just been prepared.
  std::function<void(Item&, std::optional<size_t> step)> advance = [](Item&, std::optional<size_t>) {};
  std::function<void(Item&)> receive = [](Item&) {};
};

/// What one job cost.
struct RunStats {
  struct StepStats {
    int runs = 0, failures = 0;  ///< Each try counts.
    Seconds busy{};
    Loading::Cost loading;
  };
  std::vector<StepStats> steps;
  Seconds elapsed{};
  int workers = 0;
  std::vector<std::string> unavailable;  ///< Why steps could not run at all.
};

/// Runs plans on the one operator graph. Operators and their models stay loaded from job to job.
class Runner {
 public:
  /// With `follow_cores`, there is a worker for each core that the process may use at the time, in place of the
  /// context's threads.
  explicit Runner(Context context, bool follow_cores = false);

  /// A step that fails on a file is tried kMostTries times. A file that is away, or a stop, leaves features pending.
  RunStats run(const Job& job);

  const operators::Work& work_of(const PlanStep& step);
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] bool stopped() const { return context_.stopped(); }

 private:
  Context context_;
  bool follow_cores_;
  inference::InferenceClient inference_;
  std::map<std::string, operators::Work> works_;
};

}  // namespace saccade::pipeline
