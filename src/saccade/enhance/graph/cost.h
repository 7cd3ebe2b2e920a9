#pragma once

#include <string_view>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/forecast/occupation.h"
#include "saccade/forecast/outcome.h"
#include "saccade/forecast/switch_table.h"

namespace saccade::graph {

using forecast::Outcome;

/// What one step cost for one item.
struct StepCost {
  std::string_view name;  ///< Of its cost model.
  Outcome cost;
  double size = 0;
  int threads = 1;
  Seconds elapsed{};
  forecast::Footprint footprint;
};

/// What one item cost in CPU time, with what was forecast before it entered the graph.
struct ItemCost {
  Outcome work;                 ///< The steps, and the planning.
  std::vector<StepCost> steps;  ///< Those that ran.
  forecast::Scenario scenario = 0;
  Seconds latency{};  ///< From its arrival to the end of its last step.
  Seconds delayed_latency{};
  Seconds budget{};
};

}  // namespace saccade::graph
