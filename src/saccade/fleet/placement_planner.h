#pragma once

#include "saccade/fleet/latency_model.h"

namespace saccade::fleet {

/// What a request asks for: a task on a camera, with its objectives for latency and accuracy.
struct Query {
  int64_t id = 0;
  std::string camera, task;
  std::string model;  ///< Empty for any.
  Seconds latency{};
  double accuracy = 0;
  double weight = 1;

  /// The task's index in a model that may serve it.
  [[nodiscard]] std::optional<size_t> task_in(const ModelCard& card) const;
  /// By a placement whose tasks have these latencies in seconds.
  [[nodiscard]] bool is_met(const Placement& placement, std::span<const double> latencies) const;
};

/// What a plan may do. Less than all of it makes the baselines.
struct Rules {
  bool multi_task = true;  ///< Otherwise each request gets a model of its own.
  bool early_exit = true;
  std::set<Tier> tiers{Tier::kDevice, Tier::kEdge, Tier::kCloud};
};

struct Plan {
  Placement placement;
  std::vector<double> latencies;  ///< Of each task, in seconds.
  std::vector<int64_t> served;
  double weight = 0;  ///< Of those.
};

/// Of two plans the better serves more weight; then takes fewer cores; then has the lower sum of latencies.
/// In a tier with over three free nodes, only the three that are quickest for the whole model are tried.
class PlacementPlanner {
 public:
  /// Both must outlive it.
  PlacementPlanner(const Topology& topology, const std::vector<Card>& models, Rules rules)
      : topology_(topology), models_(models), rules_(std::move(rules)) {}

  /// Fig. 5.1 of T2C. Each camera's queries are aggregated to the strictest accuracy of each task, and placed, the
  /// heaviest camera first. What that leaves unserved is aggregated again, for as long as cores are left.
  [[nodiscard]] std::vector<Plan> plan(std::span<const Query> queries, Conditions conditions) const;

  /// The same; and for the queries that a camera's coarse pictures leave unmet, a second stream of fine ones.
  [[nodiscard]] std::vector<Plan> plan_either_quality(std::span<const Query> queries, Conditions conditions) const;

  /// Fig. 6.1, for one camera's queries: the best over all models and exits. With `carry_all` it answers every query,
  /// even one that it does not meet.
  [[nodiscard]] std::optional<Plan> replan(std::span<const Query> queries, const Conditions& conditions,
                                           bool carry_all) const;

  /// The best nodes and cuts for these exits. Nothing if none can keep up with the camera.
  [[nodiscard]] std::optional<Plan> place(std::span<const Query> queries, const Card& model, const Exits& exits,
                                          const Conditions& conditions) const;

 private:
  [[nodiscard]] bool is_coarse(const Query& query, const Conditions& conditions) const {
    return conditions.pictures.at(query.camera).coarse && !keeps_fine_;
  }
  [[nodiscard]] Exits strictest_exits(std::span<const Query> queries, const ModelCard& model, bool coarse) const;
  /// Adds exits for the tasks that nobody has asked for yet, where they cost next to nothing, so that more can
  /// hitchhike.
  [[nodiscard]] Plan with_spare_tasks(const Plan& plan, std::span<const Query> queries,
                                      const Conditions& conditions) const;
  [[nodiscard]] std::optional<Plan> aggregate(std::span<const Query> queries, const Conditions& conditions) const;
  [[nodiscard]] std::vector<std::vector<size_t>> routes(const Workload& workload, const Conditions& conditions) const;

  const Topology& topology_;
  const std::vector<Card>& models_;
  Rules rules_;
  bool keeps_fine_ = false;
};

}  // namespace saccade::fleet
