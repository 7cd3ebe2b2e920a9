#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "saccade/base/time.h"

namespace saccade {

/// Threads that sleep until there is work, so that cores which are not needed stay free.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);

  std::future<void> submit(std::function<void()> task);

  /// Runs `work(0)` to `work(count - 1)` on the calling thread and up to `threads - 1` of the pool's. One that wakes
  /// late takes less, and one that is busy is not waited for. Throws what the work threw.
  /// Gives the CPU time that the pool's threads spent.
  Seconds share(int threads, size_t count, const std::function<void(size_t)>& work);

 private:
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace saccade
