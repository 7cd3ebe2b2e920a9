#include "saccade/enhance/graph/latency_manager.h"

#include <gmock/gmock.h>

namespace saccade::graph {
namespace {

using ::testing::ElementsAre;

WaveCost image_wave(Seconds cost, double bytes = 0) { return {.alone = cost, .striped = 1.1 * cost, .bytes = bytes}; }

TEST(LatencyManager, UsesNoMoreCoresThanTheBudgetNeeds) {
  const std::array waves{image_wave(2ms), image_wave(8ms), WaveCost{1ms, 1ms, 1ms}};
  const auto threads = [&](Seconds budget, Seconds spent = 0s) {
    return LatencyManager({.cores = 4, .fewest_cores = true, .budget = budget}).partition(waves, spent);
  };
  EXPECT_THAT(threads(12ms), ElementsAre(1, 1, 1));
  EXPECT_THAT(threads(11ms), ElementsAre(2, 1, 1));
  EXPECT_THAT(threads(9ms), ElementsAre(1, 2, 1));
  EXPECT_THAT(threads(12ms, 3ms), ElementsAre(1, 2, 1));
  EXPECT_THAT(threads(6ms), ElementsAre(2, 3, 1));
  EXPECT_THAT(threads(1ms), ElementsAre(4, 4, 1));
}

TEST(LatencyManager, SpendsNoCoreOnAStepThatWaitsForMemory) {
  const LatencyManager manager({.cores = 2, .machine = {.bytes_per_second = 1e9}});
  EXPECT_THAT(manager.partition(std::array{image_wave(4ms, 4e6), image_wave(4ms, 1e6)}, 0s), ElementsAre(1, 2));
}

TEST(LatencyManager, RunsFeatureStepsSideBySideWhereThatPays) {
  const LatencyManager manager({.cores = 2});
  EXPECT_THAT(manager.partition(std::array{WaveCost{3ms, 3ms, 2ms}, WaveCost{30us, 30us, 20us}}, 0s),
              ElementsAre(2, 1));
}

TEST(LatencyManager, SetsTheBudgetNearTheAverageCase) {
  LatencyManager manager({});
  for (int i = 0; i < 100; ++i) manager.observe(i % 10 == 0 ? 19ms : 9ms);
  EXPECT_NEAR(manager.budget() / 10ms, 1.08, 0.05);
}

}  // namespace
}  // namespace saccade::graph
