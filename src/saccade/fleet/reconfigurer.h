#pragma once

#include "saccade/fleet/fleet_state.h"

namespace saccade::fleet {

/// Changes running deployments. It lives for one round, and keeps the conditions up to date as it goes.
class Reconfigurer {
 public:
  /// `downtime` is how long a deployment takes to start.
  Reconfigurer(FleetState& state, const PlacementPlanner& planner, Conditions& conditions, Seconds now,
               Seconds downtime)
      : state_(state), planner_(planner), conditions_(conditions), now_(now), downtime_(downtime) {}

  /// Switches a camera to coarse pictures when that meets more of its subscribers, or as many and more of its queue;
  /// and back when it does not. Nothing restarts. True if any was switched.
  bool choose_qualities(const Topology& topology);
  /// For each deployment that fails a request, it tries in turn: another that meets it; a move that satisfies all; a
  /// second deployment; the move that satisfies the most. Without room for both chains, a move must be worth its pause.
  void repair();
  /// Hands a deployment's subscribers to others, if all can go, so that its cores come free.
  void merge();
  /// Closes to hitchhikers the lightest deployment whose subscribers will all end, if its cores would serve more weight
  /// from the queue.
  void make_room(std::span<const Query> queue);

 private:
  struct Move {
    Plan plan;
    bool in_place = false;
    double gain = 0;  ///< In seconds of satisfied weight.
  };

  /// The subscribers of one that has run a while, with nobody coming or going. Else none.
  [[nodiscard]] std::vector<Request*> steady_subscribers(const Deployment& deployment) const;
  /// Of the subscribers, and of the queue.
  [[nodiscard]] std::pair<double, double> weight_met(const std::string& camera, bool coarse,
                                                     const Topology& topology) const;
  void repair(Deployment& deployment, const std::vector<Request*>& subscribers);
  [[nodiscard]] std::optional<Move> best_move(const Deployment& deployment,
                                              const std::vector<Request*>& subscribers) const;
  void apply(const Move& move, Deployment& old, const std::vector<Request*>& subscribers);

  FleetState& state_;
  const PlacementPlanner& planner_;
  Conditions& conditions_;
  Seconds now_, downtime_;
};

}  // namespace saccade::fleet
