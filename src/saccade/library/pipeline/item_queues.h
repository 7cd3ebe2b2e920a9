#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

namespace saccade::pipeline {

/// For each step, the earlier steps that it waits for.
using Needs = std::vector<std::vector<size_t>>;

/// Where the items are when many are in a graph at once. It has neither threads nor a clock.
class ItemQueues {
 public:
  using ItemId = int64_t;
  /// Asked once for each item and step, when the steps that it needs are done. False passes the item on at once.
  using Applies = std::function<bool(ItemId, size_t step)>;

  ItemQueues(Needs needs, Applies applies);

  /// These two are true if the item has left the graph.
  bool admit(ItemId item);
  bool finish(ItemId item, size_t step);
  /// The item that has waited longest. There must be one.
  ItemId start(size_t step);
  /// Its worker was taken away. It is the next to start.
  void interrupt(ItemId item, size_t step);

  struct Queue {
    std::deque<ItemId> waiting;
    int running = 0;
    int64_t passed = 0;  ///< Done, or passed on.
  };
  [[nodiscard]] const Queue& at(size_t step) const { return queues_[step]; }
  [[nodiscard]] const Needs& needs() const { return needs_; }
  [[nodiscard]] int64_t admitted() const { return admitted_; }
  [[nodiscard]] size_t inside() const { return unmet_.size(); }

 private:
  void offer(ItemId item, size_t step);
  void pass(ItemId item, size_t step);
  bool leaves(ItemId item);

  Needs needs_;
  std::vector<std::vector<size_t>> followers_;
  Applies applies_;
  std::vector<Queue> queues_;
  /// For each item, how many steps each step still waits for; then how many are not yet done.
  std::unordered_map<ItemId, std::vector<size_t>> unmet_;
  int64_t admitted_ = 0;
};

}  // namespace saccade::pipeline
