#include "saccade/library/pipeline/flow.h"

#include <gmock/gmock.h>

#include <latch>
#include <map>
#include <thread>

#include "saccade/base/error.h"

namespace saccade::pipeline {
namespace {

/// Each step writes the sum of the item's number and its inputs, after `also`. Step 2 applies only to even numbers.
struct Sums final : FlowItems {
  Sums(
      int count, Needs wiring, std::function<void(ItemId)> action = [](ItemId) {})
      : end(count), needs(std::move(wiring)), also(std::move(action)) {}

  bool load(ItemId id) override { return id < end && inside.try_emplace(id).second; }
  bool applies(ItemId id, size_t step) override { return step != 2 || id % 2 == 0; }
  std::function<void()> task(ItemId id, size_t step) override {
    return [this, id, step, &values = inside.at(id)] {
      also(id);
      values[step] = id;
      for (const size_t input : needs[step]) values[step] += values[input];
    };
  }
  void unload(ItemId id) override { totals[id] += inside.extract(id).mapped()[needs.size() - 1]; }
  void run(const FlowOptions& options) { flow(needs, *this, options); }

  int end;
  Needs needs;
  std::function<void(ItemId)> also;
  std::map<ItemId, std::array<int64_t, 4>> inside;
  std::map<ItemId, int64_t> totals;
};

TEST(Flow, TakesEachItemThroughADiamondOnce) {
  for (const Allocation allocation : {Allocation::kAdaptive, Allocation::kFixed, Allocation::kShared}) {
    Sums sums(200, {{}, {0}, {0}, {1, 2}});
    sums.run({.most_workers = 3, .allocation = allocation});
    for (int number = 0; number < 200; ++number) ASSERT_EQ(sums.totals.at(number), number * (number % 2 == 0 ? 5 : 3));
  }
}

TEST(Flow, RunsOneStepOnSeveralItemsAtOnce) {
  std::latch together(3);
  Sums sums(3, Needs(1), [&](int64_t) { together.arrive_and_wait(); });
  sums.run({.most_workers = 3});
  EXPECT_EQ(sums.totals.size(), 3U);
}

TEST(Flow, KeepsToTheWorkersThatAreLeftAndKeepsRivalsApart) {
  for (const FlowOptions& options : {FlowOptions{.most_workers = 4, .workers = [] { return 1; }},
                                     FlowOptions{.most_workers = 4, .apart = {{0, 1}, {0, 0}, {1, 1}}}}) {
    std::atomic<int> inside = 0, crowded = 0;
    Sums sums(20, Needs(2), [&](int64_t) {
      crowded += inside++;
      std::this_thread::sleep_for(1ms);
      --inside;
    });
    sums.run(options);
    EXPECT_EQ(crowded, 0);
  }
}

TEST(Flow, ThrowsWhatAStepThrew) {
  Sums sums(1'000'000'000, Needs(1), [](int64_t number) {
    if (number == 7) throw Error("seven");
  });
  EXPECT_THROW(sums.run({.most_workers = 3}), Error);
}

}  // namespace
}  // namespace saccade::pipeline
