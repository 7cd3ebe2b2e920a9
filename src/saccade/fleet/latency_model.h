#pragma once

#include <set>
#include <span>

#include "saccade/fleet/model_card.h"
#include "saccade/fleet/topology.h"

// Section 5.2 of T2C (Hsieh, 2022): a task's latency is the scaled time of each unit on the node that holds it, and the
// scaled transfer of each cut's tensors over each link that they cross.
namespace saccade::fleet {

/// A link is taken to have this share of its bandwidth spare however busy it is, so that forecasts stay finite.
inline constexpr double kLeastSpareShare = 0.01;

/// The fleet's resources at one moment.
struct Conditions {
  struct OfNode {
    int free_cores = 0;
    double compute_factor = 1, link_factor = 1;  ///< Measured over estimated time.
    double traffic = 0;                          ///< On its uplink, in bits a second.
    std::set<size_t> unreachable;
    /// By the model's digest. It runs none that it has not timed.
    std::map<std::string, std::shared_ptr<const std::vector<double>>> unit_seconds;
  };
  std::vector<OfNode> nodes;
  struct Pictures {
    double fine_bytes = 0, coarse_bytes = 0;
    bool coarse = false;  ///< Which it sends.

    bool also_fine = false;  ///< After each coarse picture, for deployments that need the accuracy.

    [[nodiscard]] double bytes() const { return coarse ? coarse_bytes : fine_bytes; }
    [[nodiscard]] double all_bytes() const { return bytes() + (coarse && also_fine ? fine_bytes : 0); }
  };
  std::map<std::string, Pictures> pictures;  ///< By camera.
  double cushion = 0.9;                      ///< The share of a link's spare bandwidth that is counted on.

  /// An empty fleet as its settings describe it, with this machine's times.
  static Conditions nominal(const Topology& topology, std::span<const Card> models);
};

/// The time to send from one node to another.
struct NetworkPath {
  NetworkPath() = default;
  /// `own_traffic` is part of the first link's, but does not compete.
  NetworkPath(const Topology& topology, const Conditions& conditions, size_t from, size_t to, double own_traffic = 0);
  [[nodiscard]] double seconds(double bytes) const { return fixed + per_byte * bytes; }

  double fixed = 0, per_byte = 0;
  double bytes_per_second = HUGE_VAL;  ///< That it can carry.
};

/// A model's work on one camera, given its exits.
struct Workload {
  /// The placement's partitions do not matter.
  Workload(const Placement& placement, const Conditions& conditions);

  /// The time before each cut on a node, or nothing if it cannot run the model.
  [[nodiscard]] std::vector<double> times_on(const Conditions::OfNode& node) const;

  std::string camera;
  Card model;
  Exits exits;
  inference::Outputs wanted;
  std::vector<size_t> cuts;                   ///< 0, and those after the units that it needs.
  std::vector<size_t> ends;                   ///< For each task, the cut at which it is answered; or 0.
  double bytes_ahead = 0;                     ///< Of a coarse picture that goes to the hub before its own.
  std::vector<double> bytes, coding_seconds;  ///< Of what crosses each cut.
};

/// A workload on up to three nodes, for trying one set of cuts after another.
class Route {
 public:
  /// The workload must outlive it.
  Route(const Workload& workload, const Topology& topology, const Conditions& conditions,
        std::span<const size_t> nodes);

  /// Fills in each task's latency in seconds. False if a core or a link could not keep up with the camera.
  bool forecast(std::span<const Partition> partitions, std::span<double> latencies) const;

 private:
  struct Hop {
    NetworkPath path;
    bool moves = false;
    std::vector<double> times;
  };

  const Workload& workload_;
  double rate_ = 0;
  double lead_ = 0;  ///< Until a frame is at its hub.
  bool open_ = true;
  std::vector<Hop> hops_;
};

/// For each task; nothing if it could not keep up. `conditions` do not include the placement itself.
std::optional<std::vector<double>> forecast(const Placement& placement, const Topology& topology,
                                            const Conditions& conditions);

/// What a placement takes of the fleet.
struct Footprint {
  Footprint(const Placement& placement, const Topology& topology, const Conditions& conditions);
  void take_from(Conditions& conditions) const { apply(conditions, 1); }
  void give_back(Conditions& conditions) const { apply(conditions, -1); }

  std::vector<size_t> cores;
  std::map<size_t, double> traffic;

 private:
  void apply(Conditions& conditions, int times) const;
};

}  // namespace saccade::fleet
