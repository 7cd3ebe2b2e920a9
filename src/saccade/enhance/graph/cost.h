#pragma once

#include <string>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/forecast/occupation.h"
#include "saccade/forecast/outcome.h"
#include "saccade/forecast/switch_table.h"

namespace saccade::graph {

/// Over a whole run.
struct StepCost {
  std::string name;
  Seconds busy{};
};

using forecast::Outcome;

/// What one item cost, with what was forecast before it entered the graph.
struct ItemCost {
  struct Step {
    std::string_view name;  ///< Of its cost model.
    Outcome cost;
    double size = 0;
    int threads = 1;
    Seconds elapsed{};
    forecast::Footprint footprint;
  };

  Outcome reading;          ///< The source and the independent operators.
  Outcome work;             ///< The other steps, and the planning.
  std::vector<Step> steps;  ///< Those of `work` that ran.
  forecast::Scenario scenario = 0;
  Seconds latency{};  ///< From its arrival to the end of its last step.
  Seconds delayed_latency{};
  Seconds budget{};
};

}  // namespace saccade::graph
