#pragma once

#include <cstdint>

#include "saccade/base/time.h"

namespace saccade {

/// Marks, for its lifetime, that this thread is loading something, so that its work can be timed without that.
class Loading {
 public:
  struct Cost {
    Seconds time{};
    int64_t bytes = 0;  ///< By which the process grew meanwhile.
  };

  Loading();
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading();

  /// This thread's since it last asked.
  static Cost take();

 private:
  Cost start_;
};

}  // namespace saccade
