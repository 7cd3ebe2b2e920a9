#pragma once

#include <optional>
#include <span>
#include <vector>

#include "saccade/base/time.h"
#include "saccade/forecast/ewma.h"
#include "saccade/forecast/machine.h"

namespace saccade::graph {

/// Steps that may run side by side.
struct WaveCost {
  Seconds alone{};    ///< On one thread.
  Seconds whole{};    ///< Of the steps that cannot be cut into stripes.
  Seconds longest{};  ///< Among those.
  Seconds striped{};  ///< Of the others, summed over several threads.
  double bytes = 0;   ///< Fetched from memory.
};

struct ManagerOptions {
  int cores = 1;
  /// Give each item only the cores that it needs to keep the budget. Otherwise it gets all that make it faster.
  bool fewest_cores = false;
  bool delay = false;             ///< Hold early items until the budget is up.
  std::optional<Seconds> budget;  ///< None: a little over what the average item takes on one core.
  forecast::Machine machine;
};

/// Triple-C's runtime manager: sets the latency budget and shares out the cores. It has neither threads nor a clock.
class LatencyManager {
 public:
  explicit LatencyManager(const ManagerOptions& options) : options_(options) {}

  /// Threads for each of the waves that are still to run, of an item that has been under way for `spent`.
  [[nodiscard]] std::vector<int> partition(std::span<const WaveCost> waves, Seconds spent) const;
  [[nodiscard]] Seconds latency(const WaveCost& wave, int threads) const;

  /// What an item took, or would have taken, on one core.
  void observe(Seconds alone) { usual_.add(alone.count()); }
  /// Zero, so that all cores are used, until the first item is through.
  [[nodiscard]] Seconds budget() const;
  [[nodiscard]] const ManagerOptions& options() const { return options_; }

 private:
  ManagerOptions options_;
  forecast::Ewma usual_{1.0 / 1024};
};

}  // namespace saccade::graph
