#pragma once

#include <map>

#include "saccade/enhance/graph/cost.h"
#include "saccade/enhance/graph/latency_manager.h"
#include "saccade/enhance/graph/layout.h"
#include "saccade/forecast/forecaster.h"

namespace saccade::graph {

class Stripes;

/// An item in a graph, without its type.
class ItemAccess {
 public:
  virtual ~ItemAccess() = default;
  virtual bool& position(size_t switch_index) = 0;
  [[nodiscard]] virtual double size(size_t step) const = 0;
  [[nodiscard]] virtual forecast::Footprint footprint(size_t step) const = 0;
  virtual void run(size_t step, Stripes& stripes) = 0;
};

/// How one step went for one item.
struct StepRun {
  bool ran = false;
  int threads = 1;
  Seconds elapsed{};
  Seconds cost{};
};

/// Forecasts what a graph's items will cost, has the manager share out the cores, and learns from the outcome.
class ThreadPlanner {
 public:
  /// The layout and the forecaster must outlive it.
  ThreadPlanner(const Layout& layout, forecast::Forecaster& forecaster, const ManagerOptions& options);

  /// Before an item's first step.
  void plan(ItemAccess& item, Seconds spent);
  /// Before each wave. Plans the rest again if a switch has fallen the other way, or if the item would be late.
  int threads_for(size_t wave, ItemAccess& item, Seconds spent);
  [[nodiscard]] Seconds forecast(size_t step) const { return forecasts_[step]; }
  [[nodiscard]] const LatencyManager& manager() const { return manager_; }

  /// `overhead` is the item's cost outside its steps.
  ItemCost learn(ItemAccess& item, std::span<const StepRun> runs, Seconds overhead);

 private:
  using Model = decltype(forecast::Forecaster::steps)::value_type;

  /// The switches that are set before the wave, as they stand, and the others as in `rest`.
  [[nodiscard]] forecast::Scenario scenario_at(size_t wave, ItemAccess& item, forecast::Scenario rest) const;
  [[nodiscard]] bool runs(size_t step, forecast::Scenario scenario) const;
  [[nodiscard]] Model& model(size_t step, forecast::Scenario scenario) const;
  const std::vector<forecast::Traffic>& traffic(ItemAccess& item, forecast::Scenario scenario);
  void partition(size_t from_wave, ItemAccess& item, Seconds spent);

  const Layout& layout_;
  forecast::Forecaster& forecaster_;
  LatencyManager manager_;
  std::vector<std::vector<size_t>> waves_;
  std::vector<size_t> known_from_;  ///< For each switch, the wave after its last writer's.
  std::vector<std::array<Model*, 2>> models_;
  std::vector<forecast::SwitchTable*> tables_;
  struct Occupation {
    std::vector<forecast::Footprint> footprints;
    std::vector<forecast::Traffic> traffic;
  };
  std::map<forecast::Scenario, Occupation> occupations_;

  // Of the item under way.
  forecast::Scenario previous_ = 0, context_ = 0, planned_ = 0;
  std::vector<double> sizes_;
  std::vector<Seconds> forecasts_;
  std::vector<WaveCost> wave_costs_;
  std::vector<int> threads_;
};

}  // namespace saccade::graph
