#include "saccade/enhance/graph/thread_planner.h"

#include <utility>

namespace saccade::graph {
namespace {

using forecast::Scenario;

constexpr const char* kOverhead = "planning";
constexpr double kWorthHedging = 0.15;  // cores are planned for a switch that has more than this chance of being on

bool is_on(Scenario scenario, size_t index) { return (scenario >> index & 1) != 0; }

}  // namespace

ThreadPlanner::ThreadPlanner(const Layout& layout, forecast::Forecaster& forecaster, const ManagerOptions& options)
    : layout_(layout),
      forecaster_(forecaster),
      manager_(options),
      waves_(layout.waves()),
      sizes_(layout.steps.size()),
      forecasts_(layout.steps.size()),
      wave_costs_(waves_.size()),
      threads_(waves_.size()) {
  for (const Layout::StepSpec& step : layout.steps) {
    const std::string variant = step.varies_with ? ", " + layout.switches[*step.varies_with].name : "";
    models_.push_back(
        {&*forecaster.steps.try_emplace(step.name).first, &*forecaster.steps.try_emplace(step.name + variant).first});
  }
  for (const auto& [name, port] : layout.switches) {
    size_t& known = known_from_.emplace_back(0);
    for (size_t wave = 0; wave < waves_.size(); ++wave) {
      for (const size_t step : waves_[wave])
        known = std::ranges::count(layout.steps[step].writes, port) > 0 ? wave + 1 : known;
    }
    tables_.push_back(known > 0 ? &forecaster.switches[name] : nullptr);
  }
}

Scenario ThreadPlanner::scenario_at(size_t wave, ItemAccess& item, Scenario rest) const {
  Scenario scenario = 0;
  for (size_t i = 0; i < known_from_.size(); ++i)
    scenario |= (known_from_[i] <= wave ? item.position(i) : is_on(rest, i)) ? 1 << i : 0;
  return scenario;
}

bool ThreadPlanner::runs(size_t step, Scenario scenario) const {
  const std::optional<size_t> when = layout_.steps[step].when;
  return !when || is_on(scenario, *when);
}

ThreadPlanner::Model& ThreadPlanner::model(size_t step, Scenario scenario) const {
  const std::optional<size_t> variant = layout_.steps[step].varies_with;
  return *models_[step][variant && is_on(scenario, *variant) ? 1 : 0];
}

const std::vector<forecast::Traffic>& ThreadPlanner::traffic(ItemAccess& item, Scenario scenario) {
  const Scenario standing = scenario_at(waves_.size(), item, 0);
  const auto set = [&](Scenario to) {
    for (size_t i = 0; i < known_from_.size(); ++i) item.position(i) = is_on(to, i);
  };
  std::vector<forecast::Footprint> footprints(layout_.steps.size());
  set(scenario);
  for (size_t step = 0; step < footprints.size(); ++step) {
    if (runs(step, scenario)) footprints[step] = item.footprint(step);
  }
  set(standing);
  Occupation& known = occupations_[scenario];
  if (known.footprints != footprints)
    known = {footprints, forecast::traffic_of(footprints, manager_.options().machine.last_cache)};
  return known.traffic;
}

void ThreadPlanner::partition(size_t from_wave, ItemAccess& item, Seconds spent) {
  const std::vector<forecast::Traffic>& fetches = traffic(item, planned_);
  for (size_t wave = from_wave; wave < waves_.size(); ++wave) {
    WaveCost& cost = wave_costs_[wave] = {};
    for (const size_t step : waves_[wave]) {
      if (!runs(step, planned_)) continue;
      const forecast::Forecaster::StepModel& own = model(step, planned_).second;
      const Seconds alone = forecaster_.expected(own, sizes_[step], false);
      cost.alone += alone;
      cost.bytes += fetches[step].fetched();
      if (layout_.steps[step].divisible) {
        cost.striped += forecaster_.expected(own, sizes_[step], true);
      } else {
        cost.whole += alone;
        cost.longest = std::max(cost.longest, alone);
      }
    }
  }
  std::ranges::copy(manager_.partition(std::span(wave_costs_).subspan(from_wave), spent), threads_.begin() + from_wave);
}

void ThreadPlanner::plan(ItemAccess& item, Seconds spent) {
  context_ = scenario_at(0, item, previous_);
  Scenario likely = 0, possible = 0;
  for (size_t i = 0; i < tables_.size(); ++i) {
    const double chance = tables_[i] != nullptr ? tables_[i]->chance(context_) : is_on(context_, i);
    likely |= chance > 0.5 ? 1 << i : 0;
    possible |= chance > kWorthHedging ? 1 << i : 0;
  }
  for (size_t step = 0; step < sizes_.size(); ++step) sizes_[step] = item.size(step);
  planned_ = possible;
  partition(0, item, spent);
  for (size_t wave = 0; wave < waves_.size(); ++wave) {
    for (const size_t step : waves_[wave]) {
      const bool shared = threads_[wave] > 1 && layout_.steps[step].divisible;
      forecasts_[step] =
          runs(step, likely) ? forecaster_.expected(model(step, likely).second, sizes_[step], shared) : 0s;
    }
  }
}

int ThreadPlanner::threads_for(size_t wave, ItemAccess& item, Seconds spent) {
  const Scenario scenario = scenario_at(wave, item, planned_);
  Seconds end = spent;
  for (size_t later = wave; later < waves_.size(); ++later)
    end += manager_.latency(wave_costs_[later], threads_[later]);
  const bool late = manager_.options().fewest_cores && end > manager_.budget();
  if (std::exchange(planned_, scenario) != scenario || late) partition(wave, item, spent);
  return threads_[wave];
}

ItemCost ThreadPlanner::learn(ItemAccess& item, std::span<const StepRun> runs, Seconds overhead) {
  ItemCost cost{.scenario = scenario_at(waves_.size(), item, 0), .budget = manager_.budget()};
  std::vector<forecast::Forecaster::Run> seen{{.step = &forecaster_.steps[kOverhead], .took = overhead}};
  cost.work = {forecaster_.expected(*seen[0].step, 0, false), overhead};
  Seconds alone = overhead;
  for (size_t step = 0; step < runs.size(); ++step) {
    const auto& [ran, threads, elapsed, took] = runs[step];
    cost.work += {forecasts_[step], took};
    if (!ran) continue;
    auto& [name, own] = model(step, cost.scenario);
    const bool shared = threads > 1 && layout_.steps[step].divisible;
    seen.push_back({&own, sizes_[step], shared, took});
    alone += took / (shared ? 1 + own.sharing.value() : 1);
    cost.steps.push_back({name, {forecasts_[step], took}, sizes_[step], threads, elapsed, item.footprint(step)});
  }
  forecaster_.observe(seen);
  manager_.observe(alone);
  for (size_t i = 0; i < tables_.size(); ++i) {
    if (tables_[i] != nullptr) tables_[i]->observe(context_, is_on(cost.scenario, i));
  }
  previous_ = cost.scenario;
  return cost;
}

}  // namespace saccade::graph
