#pragma once

#include <atomic>

#include "saccade/base/time.h"

namespace saccade {

/// Time that never runs backward, from any origin. Code that is given one runs alike live, in tests and in simulation.
class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Seconds now() const = 0;
};

const Clock& real_clock();

class ManualClock final : public Clock {
 public:
  [[nodiscard]] Seconds now() const override { return now_; }
  void set(Seconds now) { now_ = now; }

 private:
  std::atomic<Seconds> now_{};
};

Seconds unix_time();
/// Of all this process's threads.
Seconds cpu_time();
Seconds thread_cpu_time();

}  // namespace saccade
