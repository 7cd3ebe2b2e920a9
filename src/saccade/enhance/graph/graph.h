#pragma once

#include <map>
#include <memory>
#include <stdexcept>

#include "saccade/base/clock.h"
#include "saccade/base/look_ahead.h"
#include "saccade/enhance/graph/executor.h"
#include "saccade/enhance/graph/operator.h"
#include "saccade/enhance/graph/stripes.h"

namespace saccade::graph {

/// A source of items, and operators that their wiring joins into a directed acyclic graph.
template <class Item>
class Graph {
 public:
  /// The source gives nothing when it is done.
  using Source = std::function<std::optional<Item>()>;

  struct Hooks {
    /// Waits until the item is due, and gives that moment by the real clock. Without it, items arrive as they are read.
    std::function<Seconds(const Item&)> await;
    /// Gets each item as it leaves, outside its latency. Needs a forecaster.
    std::function<void(Item&, const ItemCost&)> receive;
  };

  /// The names are for traces and costs.
  Graph(std::string name, std::string source_name, Source source)
      : source_(std::move(source)), layout_{std::move(name), {std::move(source_name)}} {}

  template <class Step, class... Args>
  Step& add(Args&&... args) {
    auto step = std::make_unique<Step>(std::forward<Args>(args)...);
    Step& added = *step;
    wire(std::move(step));
    return added;
  }

  /// Until the source is done. An exception from any step stops all and is thrown from here.
  /// Gives the source's cost, then each operator's.
  std::vector<StepCost> run(const RunOptions& options = {}, const Hooks& hooks = {}) {
    Executor executor(layout_, options);
    const auto produce = [&]() -> std::optional<Read> {
      std::optional<Item> item;
      const Seconds cost = executor.read(0, [&] { item = source_(); });
      if (!item) return std::nullopt;
      return Read{std::move(*item), {cost}};
    };
    for (LookAhead<Read> ahead(options.readers, produce); std::optional<Read> read = ahead.next();) {
      const Seconds arrival = hooks.await ? hooks.await(read->item) : real_clock().now();
      for (const auto& step : steps_) step->preface(read->item);
      TypedItemAccess access(*this, read->item);
      executor.run(access, read->costs, arrival);
      if (options.forecaster == nullptr) continue;
      const ItemCost cost = executor.learn(access, read->costs);
      if (hooks.receive) hooks.receive(read->item, cost);
    }
    return executor.costs();
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  struct Read {
    Item item;
    std::vector<Seconds> costs;
  };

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
    Layout::Step step{.name = std::string(node->name()),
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

  Source source_;
  Layout layout_;
  std::vector<std::unique_ptr<Node<Item>>> steps_;
  std::vector<bool Item::*> switches_;
};

}  // namespace saccade::graph
