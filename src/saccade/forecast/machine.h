#pragma once

#include <cmath>

#include "saccade/forecast/occupation.h"

namespace saccade::forecast {

/// As far as memory goes. The defaults are the paper's.
struct Machine {
  Cache core_cache{4 << 20};  ///< The second level.
  Cache last_cache{4 << 20};
  double bytes_per_second = HUGE_VAL;  ///< From memory, to all threads together.

  /// With this one's caches, where the C library knows them.
  static Machine detect();
};

/// Reads more than the cache holds, which takes up to a tenth of a second.
double measure_bandwidth(const Cache& last_cache, int threads);

}  // namespace saccade::forecast
