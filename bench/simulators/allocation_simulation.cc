#include "bench/simulators/allocation_simulation.h"

#include <map>
#include <numeric>

namespace saccade::pipeline {
namespace {

class SimulatedCluster {
 public:
  SimulatedCluster(Allocation allocation, const Batch& batch, const Cluster& cluster)
      : batch_(batch),
        cluster_(cluster),
        allocator_(allocation, batch.profiles, cluster.workers(0s)),
        queues_(batch.needs, [this](int64_t item, size_t step) { return applies(item, step); }),
        bound_(batch.needs.size()),
        idle_(batch.needs.size()) {}

  ClusterOutcome run() {
    ClusterOutcome outcome;
    for (int64_t item = 0; item < batch_.items; ++item) queues_.admit(item);
    while (queues_.inside() > 0) {
      const Seconds start = now_, end = now_ + cluster_.period;
      const int workers = cluster_.workers(now_);
      wanted_ = outcome.allocations.emplace_back(allocator_.allocate(workers, queues_, false));
      resize(workers);
      for (dispatch(); !runs_.empty() && runs_.begin()->first <= end; dispatch()) complete();
      if (queues_.inside() > 0) now_ = end;
      outcome.offered += workers * (now_ - start);
    }
    outcome.elapsed = now_;
    return outcome;
  }

 private:
  struct Run {
    size_t step;
    std::optional<int64_t> item;  ///< None while the worker starts up.
    Seconds took{};
    int concurrency = 0;
  };

  bool applies(int64_t item, size_t step) {
    const bool wanted = batch_.cost(item, step, 1) > 0s;
    allocator_.observe_arrival(step, wanted);
    return wanted;
  }

  void release_idle() {
    for (size_t step = 0; step < bound_.size(); ++step) {
      const int spare = std::min(idle_[step], std::max(0, bound_[step] - wanted_[step]));
      idle_[step] -= spare;
      bound_[step] -= spare;
      free_ += spare;
    }
  }

  void resize(int workers) {
    free_ = workers - std::reduce(bound_.begin(), bound_.end());
    release_idle();
    for (auto run = runs_.end(); free_ < 0 && run != runs_.begin();) {
      const auto [step, item, took, concurrency] = (--run)->second;
      if (bound_[step] <= wanted_[step]) continue;
      if (item) queues_.interrupt(*item, step);
      --bound_[step];
      ++free_;
      run = runs_.erase(run);
    }
  }

  void dispatch() {
    release_idle();
    for (size_t step = bound_.size(); step-- > 0;) {
      for (; free_ > 0 && bound_[step] < wanted_[step]; --free_, ++bound_[step])
        runs_.insert({now_ + cluster_.start_up[step], {step}});
      for (; idle_[step] > 0 && !queues_.at(step).waiting.empty(); --idle_[step]) {
        const int64_t item = queues_.start(step);
        const int concurrency = queues_.at(step).running;
        const Seconds took = batch_.cost(item, step, concurrency);
        runs_.insert({now_ + took, {step, item, took, concurrency}});
      }
    }
  }

  void complete() {
    const auto done = runs_.extract(runs_.begin());
    const auto [step, item, took, concurrency] = done.mapped();
    now_ = done.key();
    ++idle_[step];
    if (!item) return;
    allocator_.observe(step, took, concurrency);
    queues_.finish(*item, step);
  }

  const Batch& batch_;
  const Cluster& cluster_;
  Allocator allocator_;
  ItemQueues queues_;
  std::vector<int> wanted_, bound_, idle_;
  int free_ = 0;
  Seconds now_{};
  std::multimap<Seconds, Run> runs_;  ///< By their ends.
};

}  // namespace

ClusterOutcome simulate(Allocation allocation, const Batch& batch, const Cluster& cluster) {
  return SimulatedCluster(allocation, batch, cluster).run();
}

}  // namespace saccade::pipeline
