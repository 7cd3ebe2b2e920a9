#pragma once

#include <map>
#include <memory>
#include <stdexcept>

#include "saccade/base/clock.h"
#include "saccade/engine/executor.h"
#include "saccade/engine/flow.h"
#include "saccade/engine/look_ahead.h"
#include "saccade/engine/operator.h"
#include "saccade/engine/stripes.h"

namespace saccade::engine {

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

  /// Until the source is done or stop() is called. An exception from any step stops all and is thrown from here.
  /// Gives the source's cost, then each operator's.
  std::vector<StepCost> run(const RunOptions& options = {}, const Hooks& hooks = {}) {
    Executor executor(layout_, options);
    const auto produce = [&]() -> std::optional<Read> {
      std::optional<Item> item;
      const Seconds cost = executor.read(0, [&] { item = source_(); });
      if (!item) return std::nullopt;
      return Read{std::move(*item), {cost}};
    };
    const auto prepare = [&](Read& read) {
      Stripes alone(executor.pool(), 1, {}, {});
      for (const auto& step : independent_)
        read.costs.push_back(executor.read(read.costs.size(), [&] { step->run(read.item, alone); }));
    };
    std::optional<LookAhead<Read>> ahead;
    if (options.readers > 0) ahead.emplace(executor.pool(), options.readers, produce, prepare);
    while (!stopped_) {
      std::optional<Read> read = ahead ? ahead->next() : produce();
      if (!read) break;
      if (!ahead) prepare(*read);
      const Seconds arrival = hooks.await ? hooks.await(read->item) : real_clock().now();
      for (const auto& step : steps_) step->preface(read->item);
      TypedPassage passage(*this, read->item);
      executor.run(passage, read->costs, arrival);
      if (options.forecaster == nullptr) continue;
      const ItemCost cost = executor.learn(passage, read->costs);
      if (hooks.receive) hooks.receive(read->item, cost);
    }
    return executor.costs();
  }

  /// Like run(), for items that have nothing to do with each other: many are under way at once, so each operator must
  /// be safe for several threads. `receive` gets them as they leave, one at a time. Gives each operator's cost.
  std::vector<StepCost> flow(const FlowOptions& options, const std::function<void(Item&)>& receive) {
    if (!independent_.empty() || !switches_.empty()) throw std::logic_error("a graph that flows has only plain steps");
    TypedCargo cargo(*this, receive);
    return engine::flow(layout_, cargo, options);
  }

  /// For an operator that is not independent: the item under way is the last. Those read ahead are dropped.
  void stop() { stopped_ = true; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  struct Read {
    Item item;
    std::vector<Seconds> costs;
  };

  class TypedPassage final : public Passage {
   public:
    TypedPassage(Graph& graph, Item& item) : graph_(graph), item_(item) {}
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

  class TypedCargo final : public Cargo {
   public:
    TypedCargo(Graph& graph, const std::function<void(Item&)>& receive) : graph_(graph), receive_(receive) {}
    bool load(Ticket ticket) override {
      std::optional<Item> item = graph_.source_();
      return item && items_.emplace(ticket, std::move(*item)).second;
    }
    bool applies(Ticket ticket, size_t step) override { return graph_.steps_[step]->applies(items_.at(ticket)); }
    std::function<void(Stripes&)> task(Ticket ticket, size_t step) override {
      return [&node = *graph_.steps_[step], &item = items_.at(ticket)](Stripes& stripes) { node.run(item, stripes); };
    }
    void unload(Ticket ticket) override { receive_(items_.extract(ticket).mapped()); }

   private:
    Graph& graph_;
    const std::function<void(Item&)>& receive_;
    std::map<Ticket, Item> items_;
  };

  void wire(std::unique_ptr<Node<Item>> node) {
    const Wiring<Item> wiring = node->wiring();
    if (wiring.independent) {
      if (!steps_.empty()) throw std::logic_error("independent operators must come first");
      layout_.reading.emplace_back(node->name());
      independent_.push_back(std::move(node));
      return;
    }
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
  std::vector<std::unique_ptr<Node<Item>>> independent_, steps_;
  std::vector<bool Item::*> switches_;
  bool stopped_ = false;
};

}  // namespace saccade::engine
