#pragma once

#include <map>

#include "saccade/engine/cost.h"
#include "saccade/engine/layout.h"
#include "saccade/forecast/machine.h"

namespace saccade::angio {

/// What the frames of a run cost, beside what was forecast.
struct CostLog {
  struct Entry {
    engine::Outcome cpu;
    Seconds latency{}, delayed_latency{};
    int threads = 1;
  };
  struct Total {
    int64_t runs = 0;
    engine::Outcome cpu;
  };
  struct Scenario : Total {
    std::vector<forecast::Footprint> footprints;  ///< Of its latest frame.
  };

  void add(const engine::ItemCost& cost, const engine::Layout& layout);

  /// One less the mean relative error of the frames' forecasts.
  [[nodiscard]] double accuracy() const;
  [[nodiscard]] std::vector<double> milliseconds(Seconds Entry::* time) const;

  std::vector<Entry> frames;
  std::vector<std::pair<std::string, Total>> steps;  ///< As they first ran.
  std::map<std::string, Scenario> scenarios;         ///< By the names of the switches that were on.
  Seconds budget{};
};

}  // namespace saccade::angio
