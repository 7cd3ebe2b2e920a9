#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "bench/simulators/allocation_simulation.h"

namespace saccade::pipeline {
namespace {

using ::testing::ElementsAre;

// Mixer's City Names: a sampler, then OCR; speech; a language model on both; a selector.
const Needs kCityNames{{}, {0}, {}, {1, 2}, {3}};
const std::vector<StepProfile> kCityProfiles{{1s, true}, {4s}, {3s}, {2s}, {0.1s}};

/// Costs with the profiles' means, times `drift`, and a spread of half of that.
Batch noisy_batch(int64_t items, const std::function<double(int64_t, size_t, int)>& drift) {
  std::mt19937 random(5);
  std::gamma_distribution noise(4.0, 0.25);
  std::vector<double> factors(items * kCityProfiles.size());
  std::ranges::generate(factors, [&] { return noise(random); });
  return {kCityNames, kCityProfiles, items, [=](int64_t item, size_t step, int concurrency) {
            return kCityProfiles[step].expected * factors[item * kCityProfiles.size() + step] *
                   drift(item, step, concurrency);
          }};
}

Cluster cluster_of(std::function<int(Seconds)> workers) {
  return {std::move(workers), 2s, std::vector(5, Seconds(0.2))};
}

double share_of_ideal(const Batch& batch, const ClusterOutcome& outcome) {
  Seconds work{};
  for (int64_t item = 0; item < batch.items; ++item) {
    for (size_t step = 0; step < batch.needs.size(); ++step) work += batch.cost(item, step, 1);
  }
  return work / outcome.offered;
}

TEST(Allocator, GivesNothingToStepsThatNoDataHasReached) {
  ItemQueues queues(kCityNames, [](auto, auto) { return true; });
  for (int item = 0; item < 1000; ++item) queues.admit(item);
  EXPECT_THAT(Allocator(Allocation::kAdaptive, kCityProfiles, 40).allocate(40, queues, true),
              ElementsAre(10, 0, 30, 0, 0));
}

TEST(Allocator, ServesABackloggedSinkFirstButLeavesAResidentItsUnit) {
  ItemQueues queues({{}, {0}}, [](auto, auto) { return true; });
  for (int item = 0; item < 1000; ++item) queues.admit(item);
  for (int item = 0; item < 500; ++item) queues.finish(queues.start(0), 0);
  EXPECT_THAT(Allocator(Allocation::kAdaptive, {{1s}, {1s}}, 8).allocate(8, queues, true), ElementsAre(0, 8));
  EXPECT_THAT(Allocator(Allocation::kAdaptive, {{1s, true}, {1s}}, 8).allocate(8, queues, true), ElementsAre(1, 7));
  EXPECT_THAT(Allocator(Allocation::kFixed, {{1s}, {3s}}, 8).allocate(8, queues, true), ElementsAre(2, 6));
}

TEST(Allocator, FollowsNoisyCostsThatDriftWhereQuotasDoNot) {
  // The quotas were set for a third of the speech that there comes to be.
  const Batch batch =
      noisy_batch(10'000, [](int64_t item, size_t step, int) { return step != 2 ? 1 : item / 5000 * 3; });
  const Cluster cluster = cluster_of([](Seconds) { return 100; });
  const double adaptive = share_of_ideal(batch, simulate(Allocation::kAdaptive, batch, cluster));
  EXPECT_GT(adaptive, 0.9);
  EXPECT_GT(adaptive, 1.1 * share_of_ideal(batch, simulate(Allocation::kFixed, batch, cluster)));
}

TEST(Allocator, UsesWorkersThatComeAndGo) {
  const Batch batch = noisy_batch(10'000, [](auto...) { return 1; });
  const Cluster cluster = cluster_of([](Seconds time) { return static_cast<int>(time / 200s) % 2 == 0 ? 50 : 150; });
  const ClusterOutcome outcome = simulate(Allocation::kAdaptive, batch, cluster);
  EXPECT_GT(share_of_ideal(batch, outcome), 0.9);
  for (size_t round = 0; round < outcome.allocations.size(); ++round) {
    const std::vector<int>& units = outcome.allocations[round];
    ASSERT_LE(std::reduce(units.begin(), units.end()), cluster.workers(round * cluster.period));
  }
}

TEST(Allocator, StartsLongRunsWhileThereIsOtherWork) {
  // One file in ten is full of text, and each worker gets only about twenty files.
  const Batch batch = noisy_batch(10'000, [](int64_t item, size_t step, int) {
    return step != 1 ? 1 : item % 10 == 9 ? 4 : 0.5;
  });
  const Cluster cluster = cluster_of([](Seconds) { return 500; });
  EXPECT_GT(share_of_ideal(batch, simulate(Allocation::kAdaptive, batch, cluster)), 0.88);
}

TEST(Allocator, FinishesWithFewerWorkersThanSteps) {
  const Batch batch = noisy_batch(50, [](auto...) { return 1; });
  for (const int workers : {1, 2, 3})
    EXPECT_GT(
        share_of_ideal(batch, simulate(Allocation::kAdaptive, batch, cluster_of([&](Seconds) { return workers; }))),
        0.4);
}

TEST(ScalingCheck, TakesBackWorkersThatAddedNothing) {
  std::mt19937 random(1);
  std::gamma_distribution noise(16.0, 1 / 16.0);
  const auto window = [&](ScalingCheck& check, int concurrency, Seconds cost) {
    for (int run = 0; run < std::max(30, 4 * concurrency); ++run) check.observe(cost * noise(random), concurrency);
    return check.ceiling();
  };
  ScalingCheck scaling, on_one_disk, drifting;
  for (ScalingCheck* check : {&scaling, &on_one_disk, &drifting}) window(*check, 2, 1s);
  for (const int concurrency : {4, 8, 3, 12}) EXPECT_EQ(window(scaling, concurrency, 1s), std::nullopt);

  EXPECT_EQ(window(on_one_disk, 8, 4s), 2);
  EXPECT_EQ(window(on_one_disk, 2, 1s), 2);

  // The items had only grown dearer, which shows once the workers are gone.
  EXPECT_EQ(window(drifting, 8, 4s), 2);
  EXPECT_EQ(window(drifting, 2, 4s), std::nullopt);
}

}  // namespace
}  // namespace saccade::pipeline
