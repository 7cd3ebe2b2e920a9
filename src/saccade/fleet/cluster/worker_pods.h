#pragma once

#include <deque>

#include "saccade/fleet/cluster/dispatcher.h"
#include "saccade/fleet/pod_reconciler.h"
#include "saccade/library/pipeline/remote_workers.h"

namespace saccade::cluster {

/// A Deployment of workers for each step that has had work. Its replicas follow the allocator: up at once, and down
/// when it has asked for fewer for half a minute, since a pod takes a while to start. They are removed at the end.
class WorkerPods final : public pipeline::RemoteWorkers {
 public:
  struct Options {
    std::string name;  ///< Begins its objects' names.
    net::PodSite site;
    net::Address listen;  ///< Where pods can reach this process.
    std::string key;
    fleet::Log warn;
  };
  WorkerPods(net::Kubernetes cluster, const Options& options, const Context& context);

  void allot(const pipeline::PlanStep& step, double workers) override;
  int capacity(const pipeline::PlanStep& step) override { return dispatcher_.workers_for(step.signature); }
  std::string call(const pipeline::PlanStep& step, const std::string& task) override;

  /// The most replicas that each step has had, by its name.
  std::map<std::string, int> most_replicas();

 private:
  struct StepScale {
    std::string name;
    std::deque<std::pair<Seconds, int>> asked;  ///< When, and for how many replicas.
    int replicas = 0, most = 0;
  };

  [[nodiscard]] net::Pod pod_of(const std::string& signature, int replicas) const;

  std::string name_, owner_ = "workers-" + name_;
  const Clock& clock_;
  Dispatcher dispatcher_;
  fleet::PodReconciler reconciler_;
  std::mutex mutex_;
  std::map<std::string, StepScale> steps_;  ///< By signature.
};

}  // namespace saccade::cluster
