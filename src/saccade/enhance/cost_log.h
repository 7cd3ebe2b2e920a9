#pragma once

#include <map>

#include "saccade/enhance/graph/cost.h"
#include "saccade/enhance/graph/layout.h"
#include "saccade/forecast/machine.h"

namespace saccade::enhance {

/// What the frames of a run cost, beside what was forecast.
struct CostLog {
  struct Entry {
    forecast::Outcome cpu;
    Seconds latency{}, delayed_latency{};
    int threads = 1;
  };
  struct Total {
    int64_t runs = 0;
    forecast::Outcome cpu;
  };
  struct Scenario : Total {
    std::vector<forecast::Footprint> footprints;  ///< Of its latest frame.
  };

  void add(const graph::ItemCost& cost, const graph::Layout& layout);

  /// One less the mean relative error of the frames' forecasts.
  [[nodiscard]] double accuracy() const;
  [[nodiscard]] std::vector<double> milliseconds(Seconds Entry::* time) const;

  std::vector<Entry> frames;
  std::vector<std::pair<std::string, Total>> steps;  ///< As they first ran.
  std::map<std::string, Scenario> scenarios;         ///< By the names of the switches that were on.
  Seconds budget{};
};

}  // namespace saccade::enhance
