#pragma once

#include "saccade/fleet/monitor.h"
#include "saccade/fleet/request.h"

namespace saccade::fleet {

/// Decides where cameras are analysed for `boxes`, `counts` and `poses`. An analysis takes a fraction of a core that
/// depends on the traffic, so they are admitted one by one, by how busy a node is measured to be. The node itself then
/// decides, frame by frame, what to hand to those above.
class AnalysisScheduler {
 public:
  /// Both must outlive it. `run` is as for FleetState, and `cushion` as for Conditions.
  AnalysisScheduler(const Topology& topology, const Monitor& monitor, int64_t run, double cushion)
      : topology_(topology), monitor_(monitor), run_(run), cushion_(cushion), nodes_(topology.nodes.size()) {}

  struct Analysis {
    AnalysisOrder order;  ///< Without its subscribers.
    size_t node = 0;
    Seconds since{};
    std::optional<Seconds> running_since;
    Seconds dropped = -Seconds::max();  ///< When it last lost frames.
  };
  std::map<int64_t, Request> requests;
  std::map<int64_t, Analysis> analyses;

  /// Why no node could ever analyse the camera. Empty if one could.
  [[nodiscard]] std::string obstacle(const std::string& camera) const;
  /// Gives the requests that have had their first result, or new totals.
  std::vector<const Request*> on_report(Seconds now, const Report& report);
  void tick(Seconds now);
  void add_to(std::map<std::string, Assignment>& assignments) const;

  [[nodiscard]] bool is_satisfied(const Request& request, Seconds now) const;
  /// Only the operator may see it, since it may name the camera's address.
  [[nodiscard]] std::string problem_of(const Analysis& analysis) const;

 private:
  struct NodeState {
    Seconds admitted = -Seconds::max();
    Seconds full_until{};
    std::optional<Seconds> overloaded_since;
  };

  void withdraw(int64_t analysis, const std::string& reason, Seconds now);
  void retire(Seconds now);
  void relieve(size_t node, Seconds now);
  void admit(Request& request, Seconds now);
  [[nodiscard]] std::vector<size_t> readers_of(const Camera& camera) const;
  [[nodiscard]] bool is_unreadable(const std::string& camera, size_t node, Seconds now) const;
  /// Empty if the node can start the analysis now.
  [[nodiscard]] std::string reason_against(const std::string& camera, size_t node, Seconds now) const;

  const Topology& topology_;
  const Monitor& monitor_;
  int64_t run_;
  double cushion_;
  std::vector<NodeState> nodes_;
  std::map<std::pair<std::string, size_t>, Seconds> unreadable_until_;  ///< By camera and node.
  int64_t last_id_ = 0;
};

}  // namespace saccade::fleet
