#pragma once

#include "saccade/fleet/controller.h"

namespace saccade::fleet {

/// Agents without threads, sockets or models, which take a real controller's assignments and report to it on a clock of
/// their own. Each link sends one frame at a time, each partition runs one, and sizes and times scatter by 8%.
class Simulation {
 public:
  /// What the controller is not told.
  struct Truth {
    double link_share = 1;     ///< Of its uplink's bandwidth that a node really has.
    double compute_share = 1;  ///< Of the speed that it measured.
    bool dead = false, cut = false;
  };

  Simulation(const Topology& topology, const std::vector<Card>& models, const Policy& policy, unsigned seed);
  ~Simulation();

  void run_for(Seconds time);

  Controller& controller();
  Truth& truth(const std::string& node);
  Seconds start_time = 1s;  ///< Of a partition.
  Conditions::Pictures pictures{9000, 5000};
  bool count_control_bytes = false;  ///< Which is slow.

  struct Totals {
    double data_bytes = 0, control_bytes = 0;
    Seconds controller_time{};  ///< Of this machine's CPU.
  };
  Totals totals;

 private:
  class World;
  std::unique_ptr<World> world_;
};

}  // namespace saccade::fleet
