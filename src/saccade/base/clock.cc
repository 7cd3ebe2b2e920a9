#include "saccade/base/clock.h"

#include <ctime>

namespace saccade {

const Clock& real_clock() {
  static const struct : Clock {
    [[nodiscard]] Seconds now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
  } clock;
  return clock;
}

Seconds unix_time() { return std::chrono::system_clock::now().time_since_epoch(); }

Seconds cpu_time() { return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC); }

Seconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1s * time.tv_sec + 1ns * time.tv_nsec;
}

}  // namespace saccade
