#include "saccade/enhance/graph/graph.h"

#include <gmock/gmock.h>

#include <latch>
#include <numeric>
#include <set>

#include "saccade/base/error.h"

namespace saccade::graph {
namespace {

struct Sums {
  int number = 0;
  int doubled = 0, squared = 0, total = 0;
  bool odd = false;
};

struct Apply final : Operator<Sums> {
  Apply(std::string_view called, Wiring<Sums> wired, std::function<void(Sums&)> to_each)
      : label(called), ports(std::move(wired)), action(std::move(to_each)) {}
  [[nodiscard]] std::string_view name() const override { return label; }
  [[nodiscard]] Wiring<Sums> wiring() const override { return ports; }
  void process(Sums& item) override { action(item); }

  std::string_view label;
  Wiring<Sums> ports;
  std::function<void(Sums&)> action;
};

Graph<Sums> counting_to(int end) {
  return {"test", "numbers",
          [end, next = 0]() mutable { return next < end ? std::optional(Sums{next++}) : std::nullopt; }};
}

void add(Graph<Sums>& graph, std::string_view name, const Wiring<Sums>& wiring,
         const std::function<void(Sums&)>& action) {
  graph.add<Apply>(name, wiring, action);
}

/// Has the steps seem costly, so that they are worth a second thread.
forecast::Forecaster expecting_much(const std::vector<std::string>& steps) {
  forecast::Forecaster forecaster;
  for (const std::string& step : steps) forecaster.steps[step].cost.observe({1});
  return forecaster;
}

TEST(Graph, RunsStepsThatShareNothingSideBySide) {
  Graph<Sums> graph = counting_to(1);
  std::latch both(2);
  int total = 0;
  add(graph, "double", {{&Sums::number}, {&Sums::doubled}},
      [&](Sums& item) { both.arrive_and_wait(), item.doubled = 2; });
  add(graph, "square", {{&Sums::number}, {&Sums::squared}},
      [&](Sums& item) { both.arrive_and_wait(), item.squared = 4; });
  add(graph, "sum", {{&Sums::doubled, &Sums::squared}, {&Sums::total}},
      [&](Sums& item) { total = item.doubled + item.squared; });
  add(graph, "overwrite", {{}, {&Sums::number}}, [](Sums& item) { item.number = 7; });
  add(graph, "undeclared", {}, [](Sums&) {});
  EXPECT_EQ(graph.layout().waves(), (std::vector<std::vector<size_t>>{{0, 1}, {2, 3}, {4}}));
  forecast::Forecaster forecaster = expecting_much({"double", "square"});
  graph.run(forecaster, {.manager = {.cores = 2}});
  EXPECT_EQ(total, 6);
}

TEST(Graph, SkipsAStepWhileItsSwitchIsOffAndLearnsToForeseeThat) {
  Graph<Sums> graph = counting_to(40);
  add(graph, "test", {{&Sums::number}, {&Sums::odd}}, [](Sums& item) { item.odd = item.number % 2 == 1; });
  add(graph, "square", {{&Sums::number}, {&Sums::squared}, {{"odd", &Sums::odd}}},
      [](Sums& item) { item.squared = 1; });
  forecast::Forecaster forecaster;
  int received = 0;
  const auto check = [&](const Sums& item, const ItemCost& cost) {
    ++received;
    EXPECT_EQ(item.squared, item.number % 2);
    ASSERT_EQ(cost.steps.size(), item.odd ? 2U : 1U);
    if (item.number > 20) {
      EXPECT_GT(cost.steps.back().cost.forecast, 0s);
    }
  };
  graph.run(forecaster, {}, {.receive = check});
  EXPECT_EQ(received, 40);
}

TEST(Graph, HoldsEarlyItemsUntilTheBudgetIsUp) {
  Graph<Sums> graph = counting_to(3);
  add(graph, "nothing", {}, [](Sums&) {});
  forecast::Forecaster forecaster;
  Seconds least = 1h;
  graph.run(forecaster, {.manager = {.delay = true, .budget = 5ms}},
            {.receive = [&](Sums&, const ItemCost& cost) { least = std::min(least, cost.delayed_latency); }});
  EXPECT_THAT(least, ::testing::AllOf(::testing::Ge(4.99ms), ::testing::Lt(1h)));
}

TEST(Stripes, CoverEveryRowOnceAndCarryAFailure) {
  ThreadPool pool(3);
  for (int rows = 0; rows < 100; ++rows) {
    Stripes stripes(pool, 1 + rows % 4, {}, {});
    std::vector<int> visits(rows);
    stripes.over(rows, [&](int first, int end) {
      std::for_each(visits.begin() + first, visits.begin() + end, [](int& row) { ++row; });
    });
    EXPECT_EQ(visits, std::vector<int>(rows, 1));
    EXPECT_THROW(stripes.over(rows + 1, [](int, int) { throw Error("stripe"); }), Error);
  }
}

}  // namespace
}  // namespace saccade::graph
