#pragma once

#include <vector>

#include "saccade/base/thread_pool.h"

namespace saccade {

/// `work(0)` to `work(count - 1)`, in that order, worked out on up to `threads` threads, of which the caller's is one.
template <class Work>
auto in_parallel(size_t count, int threads, const Work& work) {
  std::vector<decltype(work(count))> results(count);
  ThreadPool(static_cast<int>(std::min<size_t>(threads, count)) - 1).share(threads, count, [&](size_t index) {
    results[index] = work(index);
  });
  return results;
}

}  // namespace saccade
