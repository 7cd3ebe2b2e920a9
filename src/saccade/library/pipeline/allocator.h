#pragma once

#include <array>
#include <span>

#include "saccade/forecast/ewma.h"
#include "saccade/library/pipeline/item_queues.h"
#include "saccade/library/pipeline/scaling_check.h"

namespace saccade::pipeline {

enum class Allocation {
  kAdaptive,
  kFixed,   ///< Quotas in proportion to the expected costs, whatever happens. It is Mixer's baseline.
  kShared,  ///< No shares: a free worker takes the next step of the file that has been in longest.
};
inline constexpr std::array kAllocationNames{"adaptive", "fixed", "shared"};

/// What is known of a step before a run.
struct StepProfile {
  Seconds expected = 0.1s;  ///< For each item that enters the graph.
  bool resident = false;    ///< It never loses its last unit.
};

/// Divides units of computation among a graph's steps, by Algorithm 1 of Mixer (Qin et al., 2021). Each unit is tried
/// at the sink that is furthest behind, is kept if that raises its throughput, and else moves up to the step that holds
/// that one back. Steps that no data has reached get none. A trial is forecast from the measured costs and queues,
/// since measuring each would take longer than most runs; a ScalingCheck then measures what came of them.
class Allocator {
 public:
  /// `workers` is about how many there will be. A worker is `units_per_worker` units.
  Allocator(Allocation allocation, std::vector<StepProfile> profiles, int workers, int units_per_worker = 1);

  /// One run of a step, which began as one of `concurrency` runs there.
  void observe(size_t step, Seconds took, int concurrency);
  /// An item has reached a step.
  void observe_arrival(size_t step, bool applies) { shares_[step].add(applies ? 1 : 0); }

  /// Units for each step. Some stay unused if no step would gain. `more` says that items are still to be admitted.
  [[nodiscard]] std::vector<int> allocate(int workers, const ItemQueues& queues, bool more) const;
  /// See ScalingCheck.
  [[nodiscard]] std::optional<double> ceiling(size_t step) const;

 private:
  class Round;
  [[nodiscard]] std::vector<int> quotas(int units) const;

  Allocation allocation_;
  std::vector<StepProfile> profiles_;
  int units_per_worker_;
  std::vector<forecast::Ewma> costs_, shares_;
  std::vector<Seconds> longest_;
  std::vector<ScalingCheck> checks_;
};

}  // namespace saccade::pipeline
