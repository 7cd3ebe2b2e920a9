#pragma once

#include <memory>
#include <stdexcept>

#include "saccade/base/clock.h"
#include "saccade/base/look_ahead.h"
#include "saccade/enhance/graph/executor.h"
#include "saccade/enhance/graph/operator.h"
#include "saccade/enhance/graph/stripes.h"

namespace saccade::graph {

struct RunOptions {
  int readers = 0;  ///< Threads that run the source a few items ahead. With none, it takes turns with the steps.
  ManagerOptions manager;
};

/// A source of items, and operators that their wiring joins into a directed acyclic graph.
template <class Item>
class Graph {
 public:
  /// The source gives nothing when it is done.
  using Source = std::function<std::optional<Item>()>;

  struct Hooks {
    /// Waits until the item is due, and gives that moment by the real clock. Without it, items arrive as they are read.
    std::function<Seconds(const Item&)> await;
    /// Gets each item as it leaves, outside its latency.
    std::function<void(Item&, const ItemCost&)> receive;
  };

  /// The names are for traces.
  Graph(std::string name, std::string source_name, Source source)
      : source_name_(std::move(source_name)), source_(std::move(source)), layout_{std::move(name)} {}

  template <class NodeType, class... Args>
  void add(Args&&... args) {
    wire(std::make_unique<NodeType>(std::forward<Args>(args)...));
  }

  /// Until the source is done. An exception from any step stops all and is thrown from here.
  /// The forecaster says what the steps will cost, and goes on learning.
  void run(forecast::Forecaster& forecaster, const RunOptions& options, const Hooks& hooks = {}) {
    Executor executor(layout_, forecaster, options.manager);
    const auto read = [&] {
      const Trace::Slice slice(layout_.name, source_name_);
      return source_();
    };
    for (LookAhead<Item> ahead(options.readers, read); std::optional<Item> item = ahead.next();) {
      const Seconds arrival = hooks.await ? hooks.await(*item) : real_clock().now();
      for (const auto& step : steps_) step->prepare(*item);
      TypedItemAccess access(*this, *item);
      const ItemCost cost = executor.run(access, arrival);
      if (hooks.receive) hooks.receive(*item, cost);
    }
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  class TypedItemAccess final : public ItemAccess {
   public:
    TypedItemAccess(Graph& graph, Item& item) : graph_(graph), item_(item) {}
    bool& position(size_t index) override { return item_.*graph_.switches_[index]; }
    [[nodiscard]] double size(size_t step) const override { return graph_.steps_[step]->size(item_); }
    [[nodiscard]] forecast::Footprint footprint(size_t step) const override {
      return graph_.steps_[step]->footprint(item_);
    }
    void run(size_t step, Stripes& stripes) override { graph_.steps_[step]->run(item_, stripes); }

   private:
    Graph& graph_;
    Item& item_;
  };

  void wire(std::unique_ptr<Node<Item>> node) {
    const Wiring<Item> wiring = node->wiring();
    Layout::StepSpec step{.name = std::string(node->name()),
                          .when = index_of(wiring.when),
                          .varies_with = index_of(wiring.varies_with),
                          .divisible = node->divisible()};
    for (const Port<Item> port : wiring.reads) step.reads.push_back(port.id);
    for (const Port<Item> port : wiring.writes) step.writes.push_back(port.id);
    layout_.steps.push_back(std::move(step));
    steps_.push_back(std::move(node));
  }

  std::optional<size_t> index_of(const std::optional<Switch<Item>>& wanted) {
    if (!wanted) return std::nullopt;
    const size_t index = std::ranges::find(switches_, wanted->position) - switches_.begin();
    if (index < switches_.size()) return index;
    if (index == forecast::kMostSwitches) throw std::logic_error("a graph has too many switches");
    switches_.push_back(wanted->position);
    layout_.switches.push_back({std::string(wanted->name), Port<Item>(wanted->position).id});
    return index;
  }

  std::string source_name_;
  Source source_;
  Layout layout_;
  std::vector<std::unique_ptr<Node<Item>>> steps_;
  std::vector<bool Item::*> switches_;
};

}  // namespace saccade::graph
