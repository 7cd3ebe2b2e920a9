#pragma once

#include <bit>
#include <optional>
#include <string_view>
#include <vector>

#include "saccade/forecast/occupation.h"

namespace saccade::graph {

class Stripes;

/// An edge of a graph is a member of its item, and has that member's type.
template <class Item>
struct Port {
  template <class Value>
  Port(Value Item::* member) : id(std::bit_cast<ptrdiff_t>(member)) {}

  ptrdiff_t id;
};

/// A member that is true or false for each item. If no operator declares that it writes it, it is known beforehand;
/// otherwise it is forecast.
template <class Item>
struct Switch {
  std::string_view name;
  bool Item::* position = nullptr;
};

/// An operator runs after the earlier ones whose members it shares, unless both only read them. One that declares no
/// members runs after all earlier ones and before all later ones.
template <class Item>
struct Wiring {
  std::vector<Port<Item>> reads, writes;
  std::optional<Switch<Item>> when;         ///< It is skipped while this is off.
  std::optional<Switch<Item>> varies_with;  ///< Its cost is forecast apart for each position.
};

/// One step of a graph. It adds its result to the item. It sees the items in order, each only once the one before has
/// left the graph.
template <class Item>
class Node {
 public:
  virtual ~Node() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual Wiring<Item> wiring() const { return {}; }

  /// Before the item's cost is forecast: notes in it what follows from earlier items.
  virtual void prepare(Item& /*item*/) {}
  /// After prepare(): a measure of its work on the item, in which its cost is linear.
  [[nodiscard]] virtual double size(const Item& /*item*/) const { return 0; }
  /// Likewise: the buffers that it will scan. The item's switches stand as they are expected to.
  [[nodiscard]] virtual forecast::Footprint footprint(const Item& /*item*/) const { return {}; }

  [[nodiscard]] virtual bool divisible() const = 0;
  virtual void run(Item& item, Stripes& stripes) = 0;
};

/// Runs on one thread, perhaps beside other steps.
template <class Item>
class Operator : public Node<Item> {
 public:
  virtual void process(Item& item) = 0;

 private:
  [[nodiscard]] bool divisible() const final { return false; }
  void run(Item& item, Stripes& /*stripes*/) final { process(item); }
};

/// Divides its rows among the threads that it is given.
template <class Item>
class ImageOperator : public Node<Item> {
  [[nodiscard]] bool divisible() const final { return true; }
};

}  // namespace saccade::graph
