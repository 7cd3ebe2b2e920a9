#pragma once

#include <functional>
#include <span>

#include "saccade/inference/scheduler.h"

namespace saccade::inference {

struct Arrival {
  Seconds time{};
  StreamId stream = 0;
  std::string queue;
};

/// Plays arrivals, in time order, through a Scheduler with one worker. Gives the time at which each was handed back.
std::vector<Seconds> simulate(SchedulingPolicy policy, std::span<const Arrival> arrivals,
                              const std::function<Seconds(const Scheduler::Batch&)>& cost);

}  // namespace saccade::inference
