#pragma once

#include "saccade/fleet/settings.h"

// The two ways in which a controller runs its agents.
namespace saccade::fleet {

/// This program, started again for each node that is not remote. The processes end when it is destroyed.
class AgentProcesses {
 public:
  AgentProcesses(const Topology& topology, net::Address controller, const std::string& key);
  ~AgentProcesses();

  /// Returns at once. Call it often, and always from one thread, which must last as long as the agents should.
  void start_missing();

 private:
  struct Child {
    pid_t id = 0;
    Seconds started = -Seconds::max();
  };
  net::Address controller_;
  std::vector<std::string> variables_;
  std::map<std::string, Child> children_;
};

/// For a PodReconciler: one for each node, and one for each partition that should run.
std::vector<net::Pod> agent_pods(const Controller& controller, const ClusterSettings& cluster);

}  // namespace saccade::fleet
