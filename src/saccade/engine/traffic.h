#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <unordered_map>
#include <vector>

namespace saccade::engine {

/// For each step, the earlier steps that it waits for.
using Needs = std::vector<std::vector<size_t>>;

/// Where the items are when many are in a graph at once. It has neither threads nor a clock.
class Traffic {
 public:
  using Ticket = int64_t;
  /// Asked once for each item and step, when the steps that it needs are done. False passes the item on at once.
  using Applies = std::function<bool(Ticket, size_t step)>;

  Traffic(Needs needs, Applies applies);

  /// These two are true if the item has left the graph.
  bool admit(Ticket item);
  bool finish(Ticket item, size_t step);
  /// The item that has waited longest. There must be one.
  Ticket start(size_t step);
  /// Its worker was taken away. It is the next to start.
  void interrupt(Ticket item, size_t step);

  struct Station {
    std::deque<Ticket> waiting;
    int running = 0;
    int64_t passed = 0;  ///< Done, or passed on.
  };
  [[nodiscard]] const Station& at(size_t step) const { return stations_[step]; }
  [[nodiscard]] const Needs& needs() const { return needs_; }
  [[nodiscard]] int64_t admitted() const { return admitted_; }
  [[nodiscard]] size_t inside() const { return unmet_.size(); }

 private:
  void offer(Ticket item, size_t step);
  void pass(Ticket item, size_t step);
  bool leaves(Ticket item);

  Needs needs_;
  std::vector<std::vector<size_t>> followers_;
  Applies applies_;
  std::vector<Station> stations_;
  /// For each item, how many steps each step still waits for; then how many are not yet done.
  std::unordered_map<Ticket, std::vector<size_t>> unmet_;
  int64_t admitted_ = 0;
};

}  // namespace saccade::engine
