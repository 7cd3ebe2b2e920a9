#pragma once

#include <atomic>
#include <future>
#include <vector>

namespace saccade {

/// `work(0)` to `work(count - 1)`, in that order, worked out on up to `threads` threads.
template <class Work>
auto in_parallel(size_t count, int threads, const Work& work) {
  std::vector<decltype(work(count))> results(count);
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers(std::min<size_t>(threads, count));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (size_t index = next++; index < count; index = next++) results[index] = work(index);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
  return results;
}

}  // namespace saccade
