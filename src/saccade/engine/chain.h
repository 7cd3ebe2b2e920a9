#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "saccade/engine/channel.h"
#include "saccade/engine/cost.h"
#include "saccade/engine/operator.h"

namespace saccade::engine {

/// A source of items and the operators that each item passes through in turn.
template <class Item>
class Chain {
 public:
  /// The source gives nothing when it is done.
  using Source = std::function<std::optional<Item>()>;

  Chain(std::string source_name, Source source) : source_(std::move(source)), costs_{{std::move(source_name)}} {}

  template <class Step, class... Args>
  Step& add(Args&&... args) {
    auto step = std::make_unique<Step>(std::forward<Args>(args)...);
    Step& added = *step;
    costs_.push_back({std::string(added.name())});
    operators_.push_back(std::move(step));
    return added;
  }

  /// With `pipelined`, the source runs a few items ahead on a thread of its own. An exception from either side
  /// stops both and is thrown from here.
  void run(bool pipelined) {
    if (!pipelined) {
      while (std::optional<Item> item = produce()) consume(*item);
      return;
    }
    constexpr size_t kLookAhead = 3;
    Channel<Item> channel(kLookAhead);
    struct Closer {
      Channel<Item>& channel;
      ~Closer() { channel.close(); }
    };
    std::future<void> producer = std::async(std::launch::async, [&] {
      const Closer closer{channel};
      while (std::optional<Item> item = produce()) {
        if (!channel.send(std::move(*item))) break;
      }
    });
    const Closer closer{channel};
    while (std::optional<Item> item = channel.receive()) consume(*item);
    producer.get();
  }

  /// The source's, then each operator's.
  [[nodiscard]] const std::vector<StepCost>& costs() const { return costs_; }

 private:
  std::optional<Item> produce() {
    const Stopwatch stopwatch(costs_.front());
    return source_();
  }

  void consume(Item& item) {
    for (size_t i = 0; i < operators_.size(); ++i) {
      const Stopwatch stopwatch(costs_[i + 1]);
      operators_[i]->process(item);
    }
  }

  Source source_;
  std::vector<std::unique_ptr<Operator<Item>>> operators_;
  std::vector<StepCost> costs_;
};

}  // namespace saccade::engine
