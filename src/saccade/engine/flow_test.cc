#include <gmock/gmock.h>

#include <latch>

#include "saccade/base/error.h"
#include "saccade/engine/graph.h"

namespace saccade::engine {
namespace {

struct Slots {
  int number = 0;
  std::array<int, 4> values{};
};

/// Writes the sum of the number and its inputs to its slot, after `also`.
struct Total final : Operator<Slots> {
  Total(
      size_t to, std::vector<size_t> from, std::function<void(const Slots&)> action = [](const Slots&) {})
      : slot(to), inputs(std::move(from)), also(std::move(action)) {}
  [[nodiscard]] std::string_view name() const override { return "total"; }
  [[nodiscard]] Wiring<Slots> wiring() const override {
    Wiring<Slots> wiring{.writes = {Port<Slots>::slot(slot)}};
    for (const size_t input : inputs) wiring.reads.push_back(Port<Slots>::slot(input));
    return wiring;
  }
  [[nodiscard]] bool applies(const Slots& item) const override { return slot != 2 || item.number % 2 == 0; }
  void process(Slots& item) override {
    also(item);
    item.values[slot] = item.number;
    for (const size_t input : inputs) item.values[slot] += item.values[input];
  }

  size_t slot;
  std::vector<size_t> inputs;
  std::function<void(const Slots&)> also;
};

Graph<Slots> slots_up_to(int end) {
  return {"test", "numbers",
          [end, next = 0]() mutable { return next < end ? std::optional(Slots{next++}) : std::nullopt; }};
}

TEST(Flow, TakesEachItemThroughADiamondOnce) {
  for (const Allocation allocation : {Allocation::kAdaptive, Allocation::kFixed}) {
    Graph<Slots> graph = slots_up_to(200);
    graph.add<Total>(0, std::vector<size_t>{});
    graph.add<Total>(1, std::vector<size_t>{0});
    graph.add<Total>(2, std::vector<size_t>{0});
    graph.add<Total>(3, std::vector<size_t>{1, 2});
    std::vector<int> totals(200);
    graph.flow({.most_workers = 3, .allocation = allocation},
               [&](Slots& item) { totals[item.number] += item.values[3]; });
    for (int number = 0; number < 200; ++number) ASSERT_EQ(totals[number], number * (number % 2 == 0 ? 5 : 3));
  }
}

TEST(Flow, RunsOneStepOnSeveralItemsAtOnce) {
  std::latch together(3);
  Graph<Slots> graph = slots_up_to(3);
  graph.add<Total>(0, std::vector<size_t>{}, [&](const Slots&) { together.arrive_and_wait(); });
  int received = 0;
  graph.flow({.most_workers = 3}, [&](Slots&) { ++received; });
  EXPECT_EQ(received, 3);
}

TEST(Flow, KeepsToTheWorkersThatAreLeftAndKeepsRivalsApart) {
  for (const FlowOptions& options : {FlowOptions{.most_workers = 4, .workers = [] { return 1; }},
                                     FlowOptions{.most_workers = 4, .apart = {{0, 1}, {0, 0}, {1, 1}}}}) {
    std::atomic<int> inside = 0, crowded = 0;
    const auto linger = [&](const Slots&) {
      crowded += inside++;
      std::this_thread::sleep_for(1ms);
      --inside;
    };
    Graph<Slots> graph = slots_up_to(20);
    graph.add<Total>(0, std::vector<size_t>{}, linger);
    graph.add<Total>(1, std::vector<size_t>{}, linger);
    graph.flow(options, [](Slots&) {});
    EXPECT_EQ(crowded, 0);
  }
}

TEST(Flow, ThrowsWhatAStepThrew) {
  Graph<Slots> graph = slots_up_to(1'000'000'000);
  graph.add<Total>(0, std::vector<size_t>{}, [](const Slots& item) {
    if (item.number == 7) throw Error("seven");
  });
  EXPECT_THROW(graph.flow({.most_workers = 3}, [](Slots&) {}), Error);
}

}  // namespace
}  // namespace saccade::engine
