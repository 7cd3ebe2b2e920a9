#include "saccade/forecast/machine.h"

#include <unistd.h>

#include "saccade/base/clock.h"
#include "saccade/base/parallel.h"

namespace saccade::forecast {
namespace {

Cache cache_or(int size_name, int ways_name, Cache unknown) {
  const int64_t bytes = sysconf(size_name);
  const int ways = static_cast<int>(sysconf(ways_name));
  return bytes > 0 ? Cache{static_cast<size_t>(bytes), ways > 0 ? ways : unknown.ways} : unknown;
}

}  // namespace

Machine Machine::detect() {
  Machine machine;
  machine.core_cache = cache_or(_SC_LEVEL2_CACHE_SIZE, _SC_LEVEL2_CACHE_ASSOC, machine.core_cache);
  machine.last_cache = cache_or(_SC_LEVEL3_CACHE_SIZE, _SC_LEVEL3_CACHE_ASSOC, machine.core_cache);
  return machine;
}

double measure_bandwidth(const Cache& last_cache, int threads) {
  constexpr size_t kLine = 64;
  const size_t each = std::min<size_t>(2 * last_cache.bytes + (16 << 20), 128 << 20) / threads;
  const std::vector<uint8_t> memory(each * threads, 1);
  const Seconds start = real_clock().now();
  const std::vector<size_t> lines = in_parallel(threads, threads, [&](size_t part) {
    size_t read = 0;
    for (size_t at = 0; at < each; at += kLine) read += memory[part * each + at];
    return read;
  });
  return 1.0 * lines[0] * kLine * threads / (real_clock().now() - start).count();
}

}  // namespace saccade::forecast
