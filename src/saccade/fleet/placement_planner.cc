#include "saccade/fleet/placement_planner.h"

#include <algorithm>
#include <numeric>

namespace saccade::fleet {
namespace {

/// The weight served, less the cores, less the latencies: compared in that order.
using PlanScore = std::tuple<double, int, double>;

PlanScore score_of(double weight, size_t partitions, std::span<const double> latencies) {
  constexpr double kGrain = 1e6;  // so that the order of a sum breaks no tie
  return {std::round(weight * kGrain), -static_cast<int>(partitions), -std::reduce(latencies.begin(), latencies.end())};
}

void keep_better(std::optional<Plan>& best, std::optional<Plan> other) {
  const auto score = [](const Plan& plan) {
    return score_of(plan.weight, plan.placement.partitions.size(), plan.latencies);
  };
  if (other && !other->served.empty() && (!best || score(*other) > score(*best))) best = std::move(other);
}

/// Eq. 5.4: the weight of the queries that some exits meet, for any latencies.
class Throughput {
 public:
  Throughput(std::span<const Query> queries, const Placement& placement) : tasks_(placement.exits.size()) {
    for (const Query& query : queries) {
      const std::optional<size_t> task = query.task_in(*placement.model);
      if (task && placement.exits[*task] && placement.accuracy_of(*task) >= query.accuracy)
        tasks_[*task].push_back({query.latency.count(), query.weight});
    }
    for (std::vector<Deadline>& deadlines : tasks_) {
      std::ranges::sort(deadlines, {}, &Deadline::latency);
      for (size_t index = deadlines.size(); index-- > 1;) deadlines[index - 1].weight += deadlines[index].weight;
    }
  }

  [[nodiscard]] double at(std::span<const double> latencies) const {
    double weight = 0;
    for (size_t task = 0; const std::vector<Deadline>& deadlines : tasks_) {
      const auto met = std::ranges::lower_bound(deadlines, latencies[task++], {}, &Deadline::latency);
      weight += met != deadlines.end() ? met->weight : 0;
    }
    return weight;
  }

 private:
  struct Deadline {
    double latency, weight;  ///< The weight is of this query and of all with later deadlines.
  };
  std::vector<std::vector<Deadline>> tasks_;
};

/// Visits every way to give each partition from `index` on at least one unit, starting at `cuts[from]`.
void each_division(std::span<const size_t> cuts, std::vector<Partition>& partitions, size_t index, size_t from,
                   const auto& visit) {
  partitions[index].first = cuts[from];
  const size_t later = partitions.size() - 1 - index;
  for (size_t to = later == 0 ? cuts.size() - 1 : from + 1; to + later < cuts.size(); ++to) {
    partitions[index].last = cuts[to];
    if (later == 0) {
      visit();
    } else {
      each_division(cuts, partitions, index + 1, to, visit);
    }
  }
}

/// Every choice of one of each task's options.
std::vector<Exits> combinations(const std::vector<Exits>& options) {
  std::vector<Exits> all{{}};
  for (const Exits& of_task : options) {
    std::vector<Exits> longer;
    for (const Exits& begun : all) {
      for (const std::optional<size_t> exit : of_task) longer.emplace_back(begun).push_back(exit);
    }
    all = std::move(longer);
  }
  return all;
}

double weight_of(std::span<const Query> queries) {
  return std::transform_reduce(queries.begin(), queries.end(), 0.0, std::plus(), std::mem_fn(&Query::weight));
}

}  // namespace

std::optional<size_t> Query::task_in(const ModelCard& card) const {
  return (model.empty() ? !card.offloaded : model == card.name) ? card.find(task) : std::nullopt;
}

bool Query::is_met(const Placement& placement, std::span<const double> latencies) const {
  const std::optional<size_t> index = camera == placement.camera ? task_in(*placement.model) : std::nullopt;
  return index && placement.exits[*index] && latencies[*index] <= latency.count() &&
         placement.accuracy_of(*index) >= accuracy;
}

std::vector<std::vector<size_t>> PlacementPlanner::routes(const Workload& workload,
                                                          const Conditions& conditions) const {
  constexpr size_t kMostOfATier = 3;  // routes multiply with each tier's nodes
  const size_t hub = topology_.hub_of(topology_.cameras.at(workload.camera));
  std::vector<std::vector<size_t>> all{{}};
  for (const Tier tier : rules_.tiers) {
    std::multimap<double, size_t> by_time;
    for (size_t node = 0; node < topology_.nodes.size(); ++node) {
      const bool on_the_way = topology_.nodes[node].tier == tier && (node == hub || tier > topology_.nodes[hub].tier);
      if (!on_the_way || conditions.nodes[node].free_cores <= 0) continue;
      const std::vector<double> times = workload.times_on(conditions.nodes[node]);
      if (!times.empty())
        by_time.emplace(conditions.nodes[hub].unreachable.contains(node) ? HUGE_VAL : times.back(), node);
    }
    const size_t shorter = all.size();
    for (size_t taken = 0; const auto& [time, node] : by_time) {
      if (taken++ == kMostOfATier) break;
      for (size_t route = 0; route < shorter; ++route) all.emplace_back(std::vector(all[route])).push_back(node);
    }
  }
  all.erase(all.begin());
  return all;
}

std::optional<Plan> PlacementPlanner::place(std::span<const Query> queries, const Card& model, const Exits& exits,
                                            const Conditions& conditions) const {
  if (model->outputs_of(exits) == 0) return std::nullopt;
  Plan plan{{queries.front().camera, model, exits, {}, is_coarse(queries.front(), conditions), keeps_fine_}};
  const Workload workload(plan.placement, conditions);
  const Throughput throughput(queries, plan.placement);
  std::optional<PlanScore> best;
  std::vector<double> latencies(exits.size());
  for (const std::vector<size_t>& nodes : routes(workload, conditions)) {
    const Route route(workload, topology_, conditions, nodes);
    std::vector<Partition> partitions(nodes.size());
    std::ranges::transform(nodes, partitions.begin(), [](size_t node) { return Partition{node}; });
    each_division(workload.cuts, partitions, 0, 0, [&] {
      if (!route.forecast(partitions, latencies)) return;
      const PlanScore score = score_of(throughput.at(latencies), partitions.size(), latencies);
      if (best && score <= *best) return;
      best = score;
      plan.placement.partitions = partitions;
      plan.latencies = latencies;
    });
  }
  if (!best) return std::nullopt;
  for (const Query& query : queries) {
    if (!query.is_met(plan.placement, plan.latencies)) continue;
    plan.served.push_back(query.id);
    plan.weight += query.weight;
  }
  return plan;
}

std::vector<Plan> PlacementPlanner::plan_either_quality(std::span<const Query> queries, Conditions conditions) const {
  std::vector<Plan> plans = plan(queries, conditions);
  std::set<int64_t> served;
  for (const Plan& each : plans) {
    Footprint(each.placement, topology_, conditions).take_from(conditions);
    served.insert(each.served.begin(), each.served.end());
  }
  std::vector<Query> left;
  std::ranges::copy_if(queries, std::back_inserter(left),
                       [&](const Query& query) { return is_coarse(query, conditions) && !served.contains(query.id); });
  PlacementPlanner fine = *this;
  fine.keeps_fine_ = true;
  std::ranges::move(fine.plan(left, conditions), std::back_inserter(plans));
  return plans;
}

Exits PlacementPlanner::strictest_exits(std::span<const Query> queries, const ModelCard& model, bool coarse) const {
  Exits exits(model.tasks.size());
  for (const Query& query : queries) {
    const std::optional<size_t> task = query.task_in(model);
    if (!task) continue;
    // A deeper exit need not be more accurate, so the one chosen so far may have to give way to an earlier one.
    const std::vector<ModelCard::Exit>& all = model.tasks[*task].exits;
    if (exits[*task] && all[*exits[*task]].accuracy_on(coarse) >= query.accuracy) continue;
    const auto enough =
        std::ranges::find_if(rules_.early_exit ? all.begin() : all.end() - 1, all.end(),
                             [&](const ModelCard::Exit& exit) { return exit.accuracy_on(coarse) >= query.accuracy; });
    if (enough != all.end()) exits[*task] = enough - all.begin();
  }
  return exits;
}

Plan PlacementPlanner::with_spare_tasks(const Plan& plan, std::span<const Query> queries,
                                        const Conditions& conditions) const {
  constexpr double kNearlyFree = 1.02;  // times the work, which is less than the error of its timing
  const ModelCard& model = *plan.placement.model;
  const auto work_of = [&](const Exits& exits) {
    const inference::Outputs wanted = model.outputs_of(exits);
    return std::transform_reduce(model.outline.units.begin(), model.outline.units.end(),
                                 model.profile.unit_seconds.begin(), 0.0, std::plus(),
                                 [&](const inference::Outline::Unit& unit, double seconds) {
                                   return (unit.serves & wanted) != 0 ? seconds : 0;
                                 });
  };
  Exits wider = plan.placement.exits;
  const double most_work = kNearlyFree * work_of(wider);
  for (size_t task = 0; rules_.multi_task && task < wider.size(); ++task) {
    const std::vector<ModelCard::Exit>& all = model.tasks[task].exits;
    Exits tried = wider;
    for (size_t exit = rules_.early_exit ? 0 : all.size() - 1; !plan.placement.exits[task] && exit < all.size();
         ++exit) {
      tried[task] = exit;
      if (work_of(tried) <= most_work && (!wider[task] || all[exit].accuracy > all[*wider[task]].accuracy))
        wider[task] = exit;
    }
  }
  const std::optional<Plan> widened =
      wider != plan.placement.exits ? place(queries, plan.placement.model, wider, conditions) : std::nullopt;
  const bool as_good = widened && widened->served == plan.served &&
                       widened->placement.partitions.size() == plan.placement.partitions.size();
  return as_good ? *widened : plan;
}

std::optional<Plan> PlacementPlanner::aggregate(std::span<const Query> queries, const Conditions& conditions) const {
  const bool coarse = is_coarse(queries.front(), conditions);
  std::optional<Plan> best;
  for (const Card& model : models_)
    keep_better(best, place(queries, model, strictest_exits(queries, *model, coarse), conditions));
  // Else one query that cannot be met just now would hold up all of its camera's.
  if (!best) return queries.size() > 1 ? replan(queries, conditions, false) : std::nullopt;

  std::vector<Query> served;
  std::ranges::copy_if(queries, std::back_inserter(served),
                       [&](const Query& query) { return query.is_met(best->placement, best->latencies); });
  const Card model = best->placement.model;
  if (const Exits leaner = strictest_exits(served, *model, coarse); leaner != best->placement.exits)
    keep_better(best, place(queries, model, leaner, conditions));
  return with_spare_tasks(*best, queries, conditions);
}

std::vector<Plan> PlacementPlanner::plan(std::span<const Query> queries, Conditions conditions) const {
  std::map<std::pair<std::string, int64_t>, std::vector<Query>> by_camera;
  for (const Query& query : queries) by_camera[{query.camera, rules_.multi_task ? 0 : query.id}].push_back(query);
  std::multimap<double, std::vector<Query>, std::greater<>> waiting;
  for (auto& [key, group] : by_camera) {
    const double weight = weight_of(group);
    waiting.emplace(weight, std::move(group));
  }

  std::vector<Plan> plans;
  const auto has_cores = [](const Conditions::OfNode& node) { return node.free_cores > 0; };
  while (!waiting.empty() && std::ranges::any_of(conditions.nodes, has_cores)) {
    std::vector<Query> group = std::move(waiting.extract(waiting.begin()).mapped());
    std::optional<Plan> next = aggregate(group, conditions);
    if (!next) continue;
    Footprint(next->placement, topology_, conditions).take_from(conditions);
    std::erase_if(group, [&](const Query& query) { return query.is_met(next->placement, next->latencies); });
    if (const double weight = weight_of(group); !group.empty()) waiting.emplace(weight, std::move(group));
    plans.push_back(std::move(*next));
  }
  return plans;
}

std::optional<Plan> PlacementPlanner::replan(std::span<const Query> queries, const Conditions& conditions,
                                             bool carry_all) const {
  std::optional<Plan> best;
  for (const Card& model : models_) {
    std::vector<Exits> options(model->tasks.size(), Exits{std::nullopt});
    bool carries_all = true;
    for (const Query& query : queries) {
      const std::optional<size_t> task = query.task_in(*model);
      carries_all = carries_all && task;
      if (!task) continue;
      const size_t count = model->tasks[*task].exits.size();
      options[*task] = carry_all ? Exits() : Exits{std::nullopt};
      for (size_t exit = rules_.early_exit ? 0 : count - 1; exit < count; ++exit) options[*task].emplace_back(exit);
    }
    if (carry_all && !carries_all) continue;
    for (const Exits& exits : combinations(options)) keep_better(best, place(queries, model, exits, conditions));
  }
  return best ? std::optional(with_spare_tasks(*best, queries, conditions)) : std::nullopt;
}

}  // namespace saccade::fleet
