#pragma once

#include <optional>

#include "saccade/library/pipeline/allocator.h"

namespace saccade::pipeline {

struct FlowOptions {
  int most_workers = 1;
  /// How many of them may work now. It is asked several times a second, and one that loses its place ends its step.
  std::function<int()> workers;
  /// For steps that run elsewhere: told of each step's share in workers, and asked how many of it can run at once.
  std::function<void(size_t step, double workers)> allotted;
  std::function<int(size_t step)> capacity;
  Allocation allocation = Allocation::kAdaptive;
  std::vector<StepProfile> profiles;             ///< For each step, or none.
  std::vector<std::pair<size_t, size_t>> apart;  ///< Steps that never run at the same time.
};

/// The items that go through the steps. One thread at a time calls it, but the tasks run side by side.
class FlowItems {
 public:
  using ItemId = ItemQueues::ItemId;
  virtual ~FlowItems() = default;

  /// Takes the source's next item. False if there is none.
  virtual bool load(ItemId ticket) = 0;
  virtual bool applies(ItemId ticket, size_t step) = 0;
  /// Gives the work of one step on the item.
  virtual std::function<void()> task(ItemId ticket, size_t step) = 0;
  virtual void unload(ItemId ticket) = 0;
};

/// Takes many items through their steps at once, in no fixed order. Each step has the share of the workers' time that
/// an Allocator gives it, and lends what it cannot use, unless the allocation is fixed. An exception ends the steps
/// under way, and is thrown from here.
void flow(const Needs& needs, FlowItems& items, const FlowOptions& options);

}  // namespace saccade::pipeline
