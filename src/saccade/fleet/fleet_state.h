#pragma once

#include "saccade/fleet/request.h"

namespace saccade::fleet {

/// The live requests and the deployments, and which serves which.
class FleetState {
 public:
  /// `run` makes stages' names differ from those of earlier controllers. With `own_hosts`, each partition has an agent
  /// to itself, and else it runs in its node's.
  FleetState(const Topology& topology, int64_t run, bool own_hosts)
      : topology_(topology), run_(run), own_hosts_(own_hosts) {}

  std::map<int64_t, Request> requests;
  std::map<int64_t, Deployment> deployments;
  struct Quality {
    bool coarse = false;
    Seconds since = -Seconds::max();
  };
  std::map<std::string, Quality> qualities;  ///< Of the pictures of the cameras that are being read.

  /// Also takes its footprint from the conditions.
  Deployment& deploy(const Plan& plan, Conditions& conditions, Seconds now);
  /// Gives it a queued request, or begins to hand a served one over to it.
  static void assign(Request& request, const Deployment& deployment, Seconds now);
  /// Takes a request out of the queue, and puts one back.
  static void begin(Request& request, int64_t deployment, Seconds now);
  static void requeue(Request& request, const std::string& reason, Seconds now);
  /// Removes it. Its requests go back to the queue, unless they are being handed over to another.
  void withdraw(int64_t deployment, const std::string& reason, Seconds now);
  /// Ends handovers that are complete.
  void settle(Seconds now);

  /// Those that it serves, or that are being handed over to it.
  [[nodiscard]] std::vector<Request*> subscribers_of(const Deployment& deployment);
  /// The running or starting one, other than its own, that would meet the request and has the most subscribers.
  [[nodiscard]] const Deployment* deployment_to_share(const Request& request, Seconds now);
  /// The mean of the last five seconds, since it came to its deployment.
  [[nodiscard]] static std::optional<Seconds> recent_latency(const Request& request, Seconds now);
  /// Whether that and its exit's accuracy are as it asked.
  [[nodiscard]] bool is_satisfied(const Request& request, Seconds now) const;
  [[nodiscard]] static const ModelCard::Exit& exit_of(const Request& request, const Deployment& deployment);
  [[nodiscard]] static double accuracy_of(const Request& request, const Deployment& deployment) {
    return exit_of(request, deployment).accuracy_on(deployment.placement.coarse);
  }

 private:
  const Topology& topology_;
  int64_t run_;
  bool own_hosts_;
  int64_t last_id_ = 0;
};

}  // namespace saccade::fleet
