// Usage: schedule_sim POLICY OVERHEAD < TASKS
// Each line of TASKS has an arrival, a stream and a cost, in seconds and in time order. Tasks of one cost share a
// queue, and a batch takes OVERHEAD more than its tasks. Prints each task's latency.

#include <algorithm>
#include <iostream>

#include "bench/simulators/scheduler_simulation.h"

int main(int argc, char** argv) try {
  using namespace saccade;
  const auto* policy = std::ranges::find(inference::kPolicyNames, argc == 3 ? argv[1] : "");
  if (policy == inference::kPolicyNames.end()) return 2;
  const Seconds overhead(std::stod(argv[2]));

  std::vector<inference::Arrival> arrivals;
  inference::Arrival next;
  for (double time = 0; std::cin >> time >> next.stream >> next.queue; arrivals.push_back(next))
    next.time = Seconds(time);
  const std::vector<Seconds> returned =
      inference::simulate(static_cast<inference::SchedulingPolicy>(policy - inference::kPolicyNames.begin()), arrivals,
                          [&](const inference::Scheduler::Batch& batch) {
                            return overhead + batch.tasks.size() * Seconds(std::stod(batch.queue));
                          });
  for (size_t i = 0; i < arrivals.size(); ++i) std::cout << (returned[i] - arrivals[i].time).count() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
