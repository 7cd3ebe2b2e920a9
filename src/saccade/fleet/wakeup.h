#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

namespace saccade::fleet {

/// Lets any thread end another's wait on sockets.
struct Wakeup {
  Wakeup() = default;
  Wakeup(const Wakeup&) = delete;
  ~Wakeup() { close(descriptor); }
  void notify() const { eventfd_write(descriptor, 1); }
  void clear() const {
    eventfd_t count = 0;
    eventfd_read(descriptor, &count);
  }
  const int descriptor = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
};

}  // namespace saccade::fleet
