#pragma once

#include "saccade/library/library.h"
#include "saccade/library/pipeline/flow.h"
#include "saccade/library/pipeline/remote_workers.h"

namespace saccade::pipeline {

inline constexpr int kMostTries = 3;

/// Called with what is being done, the share of it that is done, and a detail.
using Progress = std::function<void(const std::string& stage, double share, const std::string& detail)>;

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

struct Tally {
  struct Step {
    int runs = 0, failures = 0;  ///< Each try counts.
    Seconds busy{};
    Loading::Cost loading;
  };
  std::vector<Step> steps;
  Seconds elapsed{};
  int workers = 0;
  std::vector<std::string> unavailable;  ///< Why steps could not run at all.
};

/// Runs plans on the one operator graph. Operators and their models stay loaded from job to job.
class Runner {
 public:
  /// With `follow_cores`, there is a worker for each core that the process may use at the time, in place of the means'
  /// threads.
  explicit Runner(const library::Means& means, bool follow_cores = false, Progress progress = {});

  /// A step that fails on a file is tried kMostTries times. A file that is away, or a stop, leaves features pending.
  Tally run(const Job& job);

  const operators::Work& work_of(const Step& step);
  [[nodiscard]] bool stopped() const { return supplies_.stopped(); }
  [[nodiscard]] int workers() const { return threads_; }
  void report(const std::string& stage, double share, const std::string& detail) const {
    if (progress_) progress_(stage, share, detail);
  }

 private:
  int threads_;
  bool follow_cores_;
  Progress progress_;
  operators::Supplies supplies_;
  std::map<std::string, operators::Work> works_;
};

}  // namespace saccade::pipeline
