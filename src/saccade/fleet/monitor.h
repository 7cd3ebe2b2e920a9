#pragma once

#include "saccade/fleet/agent_messages.h"
#include "saccade/fleet/latency_model.h"
#include "saccade/fleet/scaling_factor.h"

namespace saccade::fleet {

/// The resource monitor: what the agents' reports say of hosts, stages, cores and links. It goes by the time at which
/// they arrive, never by their clocks.
class Monitor {
 public:
  /// Both must outlive it. Without `scaling`, every scaling factor stays 1.
  Monitor(const Topology& topology, const std::vector<Card>& models, bool scaling);

  void on_report(Seconds now, const Report& report);
  void on_goodbye(const std::string& host) { hosts_.members.erase(host); }
  /// Forgets the hosts that have timed out, with their stages.
  void age(Seconds now);

  /// A ratio of measured time to what the present factors give.
  void observe_compute(Seconds now, size_t node, double ratio);
  void observe_transfer(Seconds now, size_t from, size_t to, double ratio);

  /// The latest of a host that is alive, without its results; or null.
  [[nodiscard]] const Report* report_of(const std::string& host) const;
  [[nodiscard]] const StageReport* stage(const std::string& host, const std::string& id) const;
  /// Its agent runs, and has yet to time some model that is on offer.
  [[nodiscard]] bool is_timing(size_t node) const;
  /// As if the fleet ran nothing: live nodes have all their cores, and links only the traffic of others.
  [[nodiscard]] Conditions conditions() const;
  /// When a scaling factor or a link's traffic last moved clearly.
  [[nodiscard]] std::optional<Seconds> last_shift() const;
  void note_picture(const std::string& camera, const Conditions::Pictures& sizes) { pictures_[camera] = sizes; }
  /// Of an uplink's measured traffic, in bits a second, that which is not the fleet's.
  void note_foreign_traffic(Seconds now, size_t node, double traffic);

 private:
  /// A dozen heartbeats: few enough to replan soon, and enough for a busy link.
  static constexpr Seconds kAgentTimeout = 3s;

  struct Gauges {
    ScalingFactor compute, link;
    ScalingFactor crowding;  ///< The uplink's bandwidth over what others leave of it.
    std::map<std::string, std::shared_ptr<const std::vector<double>>> unit_seconds;
  };

  const Topology& topology_;
  const std::vector<Card>& models_;
  bool scaling_;
  Membership<Report> hosts_{kAgentTimeout};
  std::vector<Gauges> gauges_;
  std::map<std::string, Conditions::Pictures> pictures_;
};

}  // namespace saccade::fleet
