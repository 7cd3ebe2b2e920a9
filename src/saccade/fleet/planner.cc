#include "saccade/fleet/planner.h"

#include <algorithm>
#include <numeric>

namespace saccade::fleet {
namespace {

using Merit = std::tuple<double, int, double>;

Merit merit_of(double weight, size_t partitions, std::span<const double> latencies) {
  constexpr double kGrain = 1e6;  // so that the order of a sum breaks no tie
  return {std::round(weight * kGrain), -static_cast<int>(partitions), -std::reduce(latencies.begin(), latencies.end())};
}

void keep_better(std::optional<Plan>& best, std::optional<Plan> other) {
  const auto merit = [](const Plan& plan) {
    return merit_of(plan.weight, plan.placement.partitions.size(), plan.latencies);
  };
  if (other && !other->served.empty() && (!best || merit(*other) > merit(*best))) best = std::move(other);
}

/// Eq. 5.4: the weight of the needs that some exits meet, for any latencies.
class Throughput {
 public:
  Throughput(std::span<const Need> needs, const Placement& placement) : tasks_(placement.exits.size()) {
    for (const Need& need : needs) {
      const std::optional<size_t> task = need.task_in(*placement.model);
      if (task && placement.exits[*task] && placement.accuracy_of(*task) >= need.accuracy)
        tasks_[*task].push_back({need.latency.count(), need.weight});
    }
    for (std::vector<Step>& steps : tasks_) {
      std::ranges::sort(steps, {}, &Step::latency);
      for (size_t index = steps.size(); index-- > 1;) steps[index - 1].weight += steps[index].weight;
    }
  }

  [[nodiscard]] double at(std::span<const double> latencies) const {
    double weight = 0;
    for (size_t task = 0; const std::vector<Step>& steps : tasks_) {
      const auto met = std::ranges::lower_bound(steps, latencies[task++], {}, &Step::latency);
      weight += met != steps.end() ? met->weight : 0;
    }
    return weight;
  }

 private:
  struct Step {
    double latency, weight;  ///< Of this need and all that are more patient.
  };
  std::vector<std::vector<Step>> tasks_;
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

double weight_of(std::span<const Need> needs) {
  return std::transform_reduce(needs.begin(), needs.end(), 0.0, std::plus(), std::mem_fn(&Need::weight));
}

}  // namespace

std::optional<size_t> Need::task_in(const ModelCard& card) const {
  return (model.empty() ? !card.for_caller : model == card.name) ? card.find(task) : std::nullopt;
}

bool Need::is_met(const Placement& placement, std::span<const double> latencies) const {
  const std::optional<size_t> index = camera == placement.camera ? task_in(*placement.model) : std::nullopt;
  return index && placement.exits[*index] && latencies[*index] <= latency.count() &&
         placement.accuracy_of(*index) >= accuracy;
}

std::vector<std::vector<size_t>> Planner::routes(const Workload& workload, const Conditions& conditions) const {
  constexpr size_t kMostOfATier = 3;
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

std::optional<Plan> Planner::place(std::span<const Need> needs, const Card& model, const Exits& exits,
                                   const Conditions& conditions) const {
  if (model->outputs_of(exits) == 0) return std::nullopt;
  Plan plan{{needs.front().camera, model, exits, {}, is_coarse(needs.front(), conditions), keeps_fine_}};
  const Workload workload(plan.placement, conditions);
  const Throughput throughput(needs, plan.placement);
  std::optional<Merit> best;
  std::vector<double> latencies(exits.size());
  for (const std::vector<size_t>& nodes : routes(workload, conditions)) {
    const Route route(workload, topology_, conditions, nodes);
    std::vector<Partition> partitions(nodes.size());
    std::ranges::transform(nodes, partitions.begin(), [](size_t node) { return Partition{node}; });
    each_division(workload.cuts, partitions, 0, 0, [&] {
      if (!route.forecast(partitions, latencies)) return;
      const Merit merit = merit_of(throughput.at(latencies), partitions.size(), latencies);
      if (best && merit <= *best) return;
      best = merit;
      plan.placement.partitions = partitions;
      plan.latencies = latencies;
    });
  }
  if (!best) return std::nullopt;
  for (const Need& need : needs) {
    if (!need.is_met(plan.placement, plan.latencies)) continue;
    plan.served.push_back(need.id);
    plan.weight += need.weight;
  }
  return plan;
}

std::vector<Plan> Planner::plan_either_grade(std::span<const Need> needs, Conditions conditions) const {
  std::vector<Plan> plans = plan(needs, conditions);
  std::set<int64_t> served;
  for (const Plan& each : plans) {
    Footprint(each.placement, topology_, conditions).take_from(conditions);
    served.insert(each.served.begin(), each.served.end());
  }
  std::vector<Need> left;
  std::ranges::copy_if(needs, std::back_inserter(left),
                       [&](const Need& need) { return is_coarse(need, conditions) && !served.contains(need.id); });
  Planner fine = *this;
  fine.keeps_fine_ = true;
  std::ranges::move(fine.plan(left, conditions), std::back_inserter(plans));
  return plans;
}

Exits Planner::strictest_exits(std::span<const Need> needs, const ModelCard& model, bool coarse) const {
  Exits exits(model.tasks.size());
  for (const Need& need : needs) {
    const std::optional<size_t> task = need.task_in(model);
    if (!task) continue;
    // A deeper exit need not be more accurate, so the one chosen so far may have to give way to an earlier one.
    const std::vector<ModelCard::Exit>& all = model.tasks[*task].exits;
    if (exits[*task] && all[*exits[*task]].accuracy_on(coarse) >= need.accuracy) continue;
    const auto enough =
        std::ranges::find_if(rules_.early_exit ? all.begin() : all.end() - 1, all.end(),
                             [&](const ModelCard::Exit& exit) { return exit.accuracy_on(coarse) >= need.accuracy; });
    if (enough != all.end()) exits[*task] = enough - all.begin();
  }
  return exits;
}

Plan Planner::with_spare_tasks(const Plan& plan, std::span<const Need> needs, const Conditions& conditions) const {
  constexpr double kNearlyFree = 1.02;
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
      wider != plan.placement.exits ? place(needs, plan.placement.model, wider, conditions) : std::nullopt;
  const bool as_good = widened && widened->served == plan.served &&
                       widened->placement.partitions.size() == plan.placement.partitions.size();
  return as_good ? *widened : plan;
}

std::optional<Plan> Planner::aggregate(std::span<const Need> needs, const Conditions& conditions) const {
  const bool coarse = is_coarse(needs.front(), conditions);
  std::optional<Plan> best;
  for (const Card& model : models_)
    keep_better(best, place(needs, model, strictest_exits(needs, *model, coarse), conditions));
  // Else one need that cannot be met just now would hold up all of its camera's.
  if (!best) return needs.size() > 1 ? replan(needs, conditions, false) : std::nullopt;

  std::vector<Need> served;
  std::ranges::copy_if(needs, std::back_inserter(served),
                       [&](const Need& need) { return need.is_met(best->placement, best->latencies); });
  const Card model = best->placement.model;
  if (const Exits leaner = strictest_exits(served, *model, coarse); leaner != best->placement.exits)
    keep_better(best, place(needs, model, leaner, conditions));
  return with_spare_tasks(*best, needs, conditions);
}

std::vector<Plan> Planner::plan(std::span<const Need> needs, Conditions conditions) const {
  std::map<std::pair<std::string, int64_t>, std::vector<Need>> by_camera;
  for (const Need& need : needs) by_camera[{need.camera, rules_.multi_task ? 0 : need.id}].push_back(need);
  std::multimap<double, std::vector<Need>, std::greater<>> waiting;
  for (auto& [key, group] : by_camera) {
    const double weight = weight_of(group);
    waiting.emplace(weight, std::move(group));
  }

  std::vector<Plan> plans;
  const auto has_cores = [](const Conditions::OfNode& node) { return node.free_cores > 0; };
  while (!waiting.empty() && std::ranges::any_of(conditions.nodes, has_cores)) {
    std::vector<Need> group = std::move(waiting.extract(waiting.begin()).mapped());
    std::optional<Plan> next = aggregate(group, conditions);
    if (!next) continue;
    Footprint(next->placement, topology_, conditions).take_from(conditions);
    std::erase_if(group, [&](const Need& need) { return need.is_met(next->placement, next->latencies); });
    if (const double weight = weight_of(group); !group.empty()) waiting.emplace(weight, std::move(group));
    plans.push_back(std::move(*next));
  }
  return plans;
}

std::optional<Plan> Planner::replan(std::span<const Need> needs, const Conditions& conditions, bool carry_all) const {
  std::optional<Plan> best;
  for (const Card& model : models_) {
    std::vector<Exits> options(model->tasks.size(), Exits{std::nullopt});
    bool carries_all = true;
    for (const Need& need : needs) {
      const std::optional<size_t> task = need.task_in(*model);
      carries_all = carries_all && task;
      if (!task) continue;
      const size_t count = model->tasks[*task].exits.size();
      options[*task] = carry_all ? Exits() : Exits{std::nullopt};
      for (size_t exit = rules_.early_exit ? 0 : count - 1; exit < count; ++exit) options[*task].emplace_back(exit);
    }
    if (carry_all && !carries_all) continue;
    for (const Exits& exits : combinations(options)) keep_better(best, place(needs, model, exits, conditions));
  }
  return best ? std::optional(with_spare_tasks(*best, needs, conditions)) : std::nullopt;
}

}  // namespace saccade::fleet
