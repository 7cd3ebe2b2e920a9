#include "saccade/base/thread_budget.h"

#include <sched.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <set>

namespace saccade {

constexpr int kMostDecoding = 4;  // each one more holds frames in memory and gains little

ThreadBudget ThreadBudget::in_turn(int threads) {
  return {.decoding = std::min(threads, kMostDecoding), .inference = threads};
}

ThreadBudget ThreadBudget::split(int threads) {
  if (threads <= 1) return {};
  const int decoding = std::min(threads / 2, kMostDecoding);
  return {.decoding = decoding, .inference = threads - decoding, .pipelined = true};
}

int usable_cpus() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

int usable_cores() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    std::string siblings = std::to_string(cpu);
    std::ifstream(std::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu)) >> siblings;
    cores.insert(siblings);
  }
  return std::max<int>(1, cores.size());
}

int default_threads() { return std::max(1, usable_cpus() / 2); }

}  // namespace saccade
