#include "saccade/library/pipeline/flow.h"

#include <algorithm>

#include "saccade/base/clock.h"
#include "saccade/base/thread_pool.h"

namespace saccade::pipeline {
namespace {

class FlowScheduler {
 public:
  FlowScheduler(const Needs& needs, FlowItems& items, const FlowOptions& options)
      : items_(items),
        options_(options),
        fixed_(options.allocation == Allocation::kFixed),
        allocator_(options.allocation,
                   options.profiles.empty() ? std::vector<StepProfile>(needs.size()) : options.profiles,
                   options.most_workers, kUnitsPerWorker),
        queues_(needs, [this](ItemQueues::ItemId item, size_t step) { return applies(item, step); }),
        units_(needs.size()),
        credits_(needs.size()),
        pool_(options.most_workers - 1) {}

  void run() {
    pool_.share(options_.most_workers, options_.most_workers, [this](size_t) { work(); });
  }

 private:
  static constexpr int kUnitsPerWorker = 64;
  static constexpr Seconds kPeriod = 0.25s;
  static constexpr Seconds kMostCredit = 4s;
  /// Quotas need long queues to even out the items. Lending does that with few, whose frames take less memory.
  static constexpr size_t kItemsPerWorker = 2, kItemsPerWorkerIfFixed = 16;

  bool applies(ItemQueues::ItemId item, size_t step) {
    const bool wanted = items_.applies(item, step);
    allocator_.observe_arrival(step, wanted);
    return wanted;
  }

  void work() {
    std::unique_lock lock(mutex_);
    try {
      while (!failed_ && attend()) {
        if (const std::optional<size_t> step =
                options_.allocation == Allocation::kShared ? first_in_line() : choose()) {
          perform(*step, lock);
        } else {
          changed_.wait_for(lock, fixed_ ? kPeriod / 10 : kPeriod);
        }
      }
    } catch (...) {
      if (!lock) lock.lock();
      failed_ = true;
      changed_.notify_all();
      throw;
    }
    changed_.notify_all();
  }

  /// Admits items, and allocates when that is due. False once all is done.
  bool attend() {
    const Seconds now = settle_credits();
    const bool due = now >= next_round_;
    if (due && options_.workers) workers_ = std::clamp(options_.workers(), 1, options_.most_workers);
    while (more_ && queues_.inside() <= workers_ * (fixed_ ? kItemsPerWorkerIfFixed : kItemsPerWorker)) {
      const ItemQueues::ItemId item = queues_.admitted();
      more_ = items_.load(item);
      if (more_ && queues_.admit(item)) items_.unload(item);
    }
    if (due) {
      units_ = allocator_.allocate(workers_, queues_, more_);
      for (size_t step = 0; options_.allotted && step < units_.size(); ++step)
        options_.allotted(step, 1.0 * units_[step] / kUnitsPerWorker);
      next_round_ = now + kPeriod;
    }
    return queues_.inside() > 0;
  }

  /// A step earns time by its units and spends it by running. What it was lent is soon forgiven.
  Seconds settle_credits() {
    const Seconds now = real_clock().now();
    for (size_t step = 0; step < credits_.size(); ++step) {
      credits_[step] += (now - settled_) * (1.0 * units_[step] / kUnitsPerWorker - queues_.at(step).running);
      credits_[step] = std::clamp(credits_[step], fixed_ ? Seconds::min() : -kMostCredit, kMostCredit);
    }
    return settled_ = now;
  }

  [[nodiscard]] bool may_start(size_t step) const {
    const ItemQueues::Queue& queue = queues_.at(step);
    const auto excludes = [&](const std::pair<size_t, size_t>& pair) {
      return (pair.first == step && queues_.at(pair.second).running > 0) ||
             (pair.second == step && queues_.at(pair.first).running > 0);
    };
    return !queue.waiting.empty() && queue.running < allocator_.ceiling(step).value_or(workers_) &&
           (!options_.capacity || queue.running < options_.capacity(step)) &&
           std::ranges::none_of(options_.apart, excludes);
  }

  /// The step at which the earliest item waits.
  [[nodiscard]] std::optional<size_t> first_in_line() const {
    std::optional<size_t> first;
    for (size_t step = 0; busy_ < workers_ && step < credits_.size(); ++step) {
      if (may_start(step) && (!first || queues_.at(step).waiting.front() < queues_.at(*first).waiting.front()))
        first = step;
    }
    return first;
  }

  /// The last step that has time to its credit; else the one that has borrowed least.
  [[nodiscard]] std::optional<size_t> choose() const {
    std::optional<size_t> borrower;
    for (size_t step = credits_.size(); busy_ < workers_ && step-- > 0;) {
      if (!may_start(step)) continue;
      if (credits_[step] >= 0s) return step;
      if (!fixed_ && (!borrower || credits_[step] > credits_[*borrower])) borrower = step;
    }
    return borrower;
  }

  void perform(size_t step, std::unique_lock<std::mutex>& lock) {
    const ItemQueues::ItemId item = queues_.start(step);
    const int concurrency = queues_.at(step).running;
    const std::function<void()> task = items_.task(item, step);
    const Seconds start = settled_;
    ++busy_;
    changed_.notify_one();
    lock.unlock();
    task();
    lock.lock();
    --busy_;
    const Seconds took = settle_credits() - start;
    allocator_.observe(step, took, concurrency);
    if (queues_.finish(item, step)) items_.unload(item);
  }

  FlowItems& items_;
  const FlowOptions& options_;
  bool fixed_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Allocator allocator_;
  ItemQueues queues_;
  std::vector<int> units_;
  std::vector<Seconds> credits_;
  Seconds settled_ = real_clock().now(), next_round_ = settled_;
  int workers_ = options_.most_workers, busy_ = 0;
  bool more_ = true, failed_ = false;
  ThreadPool pool_;
};

}  // namespace

void flow(const Needs& needs, FlowItems& items, const FlowOptions& options) {
  FlowScheduler(needs, items, options).run();
}

}  // namespace saccade::pipeline
