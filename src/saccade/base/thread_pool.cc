#include "saccade/base/thread_pool.h"

#include <utility>

#include "saccade/base/clock.h"

namespace saccade {
namespace {

/// Outlives share() if a helper is late, which then finds no piece left and so never calls `work`.
struct Pieces {
  size_t count;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
  std::atomic<int> helping = 0;
  std::atomic<double> help_seconds = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;

  void take() {
    try {
      for (size_t piece = next++; piece < count; piece = next++) work(piece);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  }

  void help() {
    ++helping;
    const Seconds start = thread_cpu_time();
    take();
    help_seconds += (thread_cpu_time() - start).count();
    --helping;
    helping.notify_one();
  }

  void await_helpers() const {
    // A stripe ends sooner than a sleeping thread wakes.
    const Seconds patience = real_clock().now() + 0.2ms;
    for (int left = helping; left > 0; left = helping) {
      if (real_clock().now() > patience) helping.wait(left);
    }
  }
};

}  // namespace

ThreadPool::ThreadPool(int threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (submitted_.wait(lock, stop, [&] { return !tasks_.empty(); })) {
        std::packaged_task<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
        lock.lock();
      }
    });
  }
}

std::future<void> ThreadPool::submit(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  std::future<void> done = tasks_.emplace_back(std::move(task)).get_future();
  lock.unlock();
  submitted_.notify_one();
  return done;
}

Seconds ThreadPool::share(int threads, size_t count, const std::function<void(size_t)>& work) {
  const size_t takers = std::min({static_cast<size_t>(threads), count, threads_.size() + 1});
  if (takers <= 1) {
    for (size_t piece = 0; piece < count; ++piece) work(piece);
    return {};
  }
  const auto pieces = std::make_shared<Pieces>(count, work);
  for (size_t helper = 1; helper < takers; ++helper) submit([pieces] { pieces->help(); });
  pieces->take();
  pieces->await_helpers();
  if (pieces->failure) std::rethrow_exception(std::exchange(pieces->failure, nullptr));
  return Seconds(pieces->help_seconds);
}

}  // namespace saccade
