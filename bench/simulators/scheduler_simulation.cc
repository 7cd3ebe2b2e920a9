#include "bench/simulators/scheduler_simulation.h"

namespace saccade::inference {

std::vector<Seconds> simulate(SchedulingPolicy policy, std::span<const Arrival> arrivals,
                              const std::function<Seconds(const Scheduler::Batch&)>& cost) {
  Scheduler scheduler(policy);
  std::vector<Seconds> returned(arrivals.size());
  Seconds now{};
  for (auto next = arrivals.begin();;) {
    for (; next != arrivals.end() && next->time <= now; ++next) scheduler.submit(next->stream, next->queue, next->time);
    if (const std::optional<Scheduler::Batch> batch = scheduler.next(now)) {
      const Seconds took = cost(*batch);
      now += took;
      for (const TaskId id : scheduler.finish(*batch, took)) returned[id] = now;
    } else if (next != arrivals.end()) {
      now = next->time;
    } else {
      return returned;
    }
  }
}

}  // namespace saccade::inference
