#include "saccade/base/thread_budget.h"

#include <sched.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <set>

#include "saccade/base/cpu_limit.h"

namespace saccade {
namespace {

int cpus_by_affinity() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

constexpr int kMostDecoding = 4;  // each one more holds frames in memory and gains little

ThreadBudget ThreadBudget::in_turn(int threads) {
  return {.decoding = std::min(threads, kMostDecoding), .inference = threads};
}

ThreadBudget ThreadBudget::split(int threads) {
  if (threads <= 1) return {};
  const int decoding = std::min(threads / 2, kMostDecoding);
  return {.decoding = decoding, .inference = threads - decoding, .pipelined = true};
}

int usable_cpus() { return within_cpu_limit(cpus_by_affinity()); }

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
  return within_cpu_limit(std::max<int>(1, cores.size()));
}

int default_threads() { return within_cpu_limit(std::max(1, cpus_by_affinity() / 2)); }

}  // namespace saccade
