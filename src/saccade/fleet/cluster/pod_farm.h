#pragma once

#include <deque>

#include "saccade/fleet/cluster/dispatcher.h"
#include "saccade/library/pipeline/farm.h"
#include "saccade/net/pods.h"

namespace saccade::cluster {

/// A Deployment of workers for each step that has had work. Its replicas follow the allocator: up at once, and down
/// when it has asked for fewer for half a minute, since a pod takes a while to start. They are removed at the end.
class PodFarm final : public pipeline::Farm {
 public:
  struct Options {
    std::string name;  ///< Begins its objects' names.
    net::PodSite site;
    net::Address listen;  ///< Where pods can reach this process.
    std::string key;
    const StopFlag* stop = nullptr;
    std::function<void(const std::string&)> warn;
  };
  PodFarm(net::Kubernetes cluster, Options options);

  void allot(const pipeline::PlanStep& step, double workers) override;
  int capacity(const pipeline::PlanStep& step) override { return dispatcher_.workers_for(step.signature); }
  std::string call(const pipeline::PlanStep& step, const std::string& errand) override;

  /// The most replicas that each step has had, by its name.
  std::map<std::string, int> most_replicas();

 private:
  struct Crew {
    std::string name;
    std::deque<std::pair<Seconds, int>> asked;
    int calls = 0;  ///< Under way.
    int replicas = 0, most = 0;
  };

  void scale();
  void run(const std::stop_token& stop);

  net::Kubernetes cluster_;
  Options options_;
  std::string owner_ = "workers-" + options_.name;
  Dispatcher dispatcher_{options_.listen, options_.key};
  std::mutex mutex_;
  std::map<std::string, Crew> crews_;  ///< By signature.
  std::string problem_;
  std::jthread thread_;
};

}  // namespace saccade::cluster
