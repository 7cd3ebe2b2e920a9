#include "saccade/enhance/cost_log.h"

#include <algorithm>

#include "saccade/base/text.h"

namespace saccade::enhance {

void CostLog::add(const graph::ItemCost& cost, const graph::Layout& layout) {
  std::vector<std::string> on;
  for (size_t i = 0; i < layout.switches.size(); ++i) {
    const bool skips = std::ranges::count(layout.steps, std::optional(i), &graph::Layout::StepSpec::when) > 0;
    if ((cost.scenario >> i & 1) != 0 && skips) on.push_back(layout.switches[i].name);
  }
  Scenario& scenario = scenarios[on.empty() ? "search only" : join(on, ", ")];
  ++scenario.runs;
  scenario.cpu += cost.work;
  scenario.footprints.clear();
  Entry& frame = frames.emplace_back(cost.work, cost.latency, cost.delayed_latency);
  for (const graph::StepCost& step : cost.steps) {
    auto total = std::ranges::find(steps, step.name, [](const auto& entry) { return entry.first; });
    if (total == steps.end()) total = steps.emplace(total, step.name, Total());
    ++total->second.runs;
    total->second.cpu += step.cost;
    scenario.footprints.push_back(step.footprint);
    frame.threads = std::max(frame.threads, step.threads);
  }
  budget = cost.budget;
}

double CostLog::accuracy() const {
  double error = 0;
  for (const Entry& frame : frames) error += std::abs(frame.cpu.forecast / frame.cpu.actual - 1) / frames.size();
  return std::max(1 - error, 0.0);
}

std::vector<double> CostLog::milliseconds(Seconds Entry::* time) const {
  std::vector<double> values(frames.size());
  std::ranges::transform(frames, values.begin(), [&](const Entry& frame) { return frame.*time / 1ms; });
  return values;
}

}  // namespace saccade::enhance
