#pragma once

#include <string_view>

namespace saccade::engine {

/// One step of a pipeline. It sees every item once, in order, on one thread, and adds its result to the item.
template <class Item>
class Operator {
 public:
  virtual ~Operator() = default;
  [[nodiscard]] virtual std::string_view name() const = 0;
  virtual void process(Item& item) = 0;
};

}  // namespace saccade::engine
