#pragma once

#include <atomic>

namespace saccade {

/// Asks work to end early and tidily. Unlike std::stop_source, safe to use in a signal handler.
class StopFlag {
 public:
  void request() { requested_ = true; }
  [[nodiscard]] bool requested() const { return requested_; }

 private:
  std::atomic<bool> requested_ = false;
};

}  // namespace saccade
