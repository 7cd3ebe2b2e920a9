#pragma once

#include <algorithm>
#include <atomic>
#include <thread>

#include "saccade/base/time.h"

namespace saccade {

/// Asks work to end early and tidily. Unlike std::stop_source, safe to use in a signal handler.
class StopFlag {
 public:
  void request() { requested_ = true; }
  [[nodiscard]] bool requested() const { return requested_; }

  /// False, and soon, if a stop is requested.
  [[nodiscard]] bool sleep(Seconds time) const {
    constexpr Seconds kNap = 50ms;
    for (; time > 0s && !requested(); time -= kNap) std::this_thread::sleep_for(std::min(time, kNap));
    return !requested();
  }

 private:
  std::atomic<bool> requested_ = false;
};

}  // namespace saccade
