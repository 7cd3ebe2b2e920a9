#include "saccade/inference/scheduler.h"

#include <gmock/gmock.h>

#include <random>

#include "bench/simulators/scheduler_simulation.h"
#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

using enum SchedulingPolicy;
using ::testing::ElementsAre;

void teach(Scheduler& scheduler, const std::string& queue, Seconds cost) {
  scheduler.submit(99, queue, 0s);
  scheduler.finish(scheduler.next(0s).value(), cost);
}

TEST(Scheduler, EachPolicyWeighsWaitAndCostInItsOwnWay) {
  const auto first_of = [](SchedulingPolicy policy, Seconds small_arrival, Seconds now) {
    Scheduler scheduler(policy);
    teach(scheduler, "large", 40ms);
    teach(scheduler, "small", 10ms);
    scheduler.submit(1, "large", 0s);
    scheduler.submit(2, "small", small_arrival);
    return scheduler.next(now)->queue;
  };
  EXPECT_EQ(first_of(kFirstCome, 30ms, 60ms), "large");
  EXPECT_EQ(first_of(kShortestJob, 30ms, 33ms), "small");
  EXPECT_EQ(first_of(kLatencyAware, 30ms, 33ms), "large");
  EXPECT_EQ(first_of(kLatencyAware, 30ms, 60ms), "small");
  EXPECT_EQ(first_of(kLatencyAware, 1s, 2s), "large") << "it is overtaken only by what came soon after it";
}

TEST(Scheduler, PassesOverATaskWhoseResultCouldNotBeUsedYet) {
  Scheduler scheduler(kLatencyAware);
  teach(scheduler, "large", 40ms);
  teach(scheduler, "small", 1ms);
  scheduler.submit(1, "large", 0s);
  scheduler.submit(1, "small", 10ms);
  EXPECT_EQ(scheduler.next(1s)->queue, "large");
}

TEST(Scheduler, HoldsAResultUntilThoseBeforeItAreIn) {
  Scheduler scheduler(kFirstCome);
  const TaskId first = scheduler.submit(1, "a", 0s);
  const TaskId second = scheduler.submit(1, "b", 1s);
  const Scheduler::Batch slow = scheduler.next(2s).value();
  EXPECT_TRUE(scheduler.finish(scheduler.next(2s).value(), 1ms).empty());
  EXPECT_THAT(scheduler.finish(slow, 1s), ElementsAre(first, second));
}

std::vector<Arrival> random_arrivals(uint32_t seed, Seconds mean_gap) {
  std::mt19937 random(seed);
  std::vector<Arrival> arrivals(3000);
  Seconds time{};
  for (Arrival& arrival : arrivals) {
    time += mean_gap * std::exponential_distribution()(random);
    arrival = {time, static_cast<StreamId>(random() % 8), random() % 20 == 0 ? "large" : std::to_string(random() % 3)};
  }
  return arrivals;
}

Seconds cpu_cost(const Scheduler::Batch& batch) { return (batch.queue == "large" ? 8ms : 1ms) * batch.tasks.size(); }

TEST(Simulation, EveryTaskComesBackAndInItsStreamsOrder) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    const std::vector<Arrival> arrivals = random_arrivals(seed, 0.5ms + seed * 0.05ms);
    const std::vector<Seconds> returned = simulate(static_cast<SchedulingPolicy>(seed % 3), arrivals, cpu_cost);
    std::map<StreamId, Seconds> latest;
    for (size_t i = 0; i < arrivals.size(); ++i) {
      ASSERT_GT(returned[i], arrivals[i].time) << seed;
      ASSERT_GE(returned[i], std::exchange(latest[arrivals[i].stream], returned[i])) << seed;
    }
  }
}

TEST(Simulation, OnlyShortestJobStarvesALargeTaskAmongEndlessSmallOnes) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    std::vector<Arrival> arrivals = random_arrivals(seed, 1ms);
    const int backlog = 5 + 3 * static_cast<int>(seed);  // which never clears, since the worker only keeps pace
    for (int i = 0; i < std::ssize(arrivals); ++i)
      arrivals[i] = {std::max(i - backlog, 0) * 1ms, arrivals[i].stream, "small"};
    arrivals.insert(arrivals.begin(), {-1s, 100, "large"});  // from which its cost is learnt
    arrivals[500] = {arrivals[500].time, 100, "large"};
    const auto wait = [&](SchedulingPolicy policy) {
      return simulate(policy, arrivals, cpu_cost)[500] - arrivals[500].time;
    };
    EXPECT_LT(wait(kLatencyAware), (backlog + 8 + 8 + 2) * 1ms + 50ms) << seed;
    EXPECT_GT(wait(kShortestJob), 2s) << seed;
  }
}

TEST(Simulation, BatchesGrowOnlyWhereTheyPay) {
  const auto mean_batch = [](Seconds overhead) {
    const std::vector<Arrival> arrivals = random_arrivals(1, 0.5ms);
    double batches = 0;
    simulate(kLatencyAware, arrivals, [&](const Scheduler::Batch& batch) {
      ++batches;
      return overhead + cpu_cost(batch);
    });
    return arrivals.size() / batches;
  };
  EXPECT_LT(mean_batch(0s), 1.1);
  EXPECT_GT(mean_batch(10ms), 8);
}

}  // namespace
}  // namespace saccade::inference
