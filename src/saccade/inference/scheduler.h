#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "saccade/forecast/batch_cost.h"

namespace saccade::inference {

enum class SchedulingPolicy {
  kLatencyAware,  ///< PFad's Eq. 14, critical tasks x wait / expected time, among the queues that have waited about
                  ///< longest.
  kFirstCome,
  kShortestJob,  ///< May starve a queue.
};
inline constexpr std::array<std::string_view, 3> kPolicyNames{"latency", "fcfs", "sjf"};

using StreamId = int64_t;
using TaskId = int64_t;

/// Decides which tasks run next, and when their results may go back. It has neither threads nor a clock.
/// Tasks of one queue, such as one model at one size, are batched whatever their streams.
class Scheduler {
 public:
  explicit Scheduler(SchedulingPolicy policy) : policy_(policy) {}

  /// The task has waited since `arrival`, which is its frame's. Ids count up from 0.
  TaskId submit(StreamId stream, const std::string& queue, Seconds arrival);

  struct Task {
    TaskId id = 0;
    StreamId stream = 0;
    Seconds arrival{};
  };
  struct Batch {
    std::string queue;
    std::vector<Task> tasks;
  };
  /// Nothing if no task waits. Several batches may be out at once.
  std::optional<Batch> next(Seconds now);

  /// Gives the tasks whose results are now due: those with nothing unfinished before them in their stream.
  std::vector<TaskId> finish(const Batch& batch, Seconds took);

 private:
  struct Queue {
    std::deque<Task> tasks;  ///< By arrival.
    forecast::BatchCost cost;

    [[nodiscard]] size_t batch_size() const { return std::min(tasks.size(), cost.batch_size()); }
  };
  struct Stream {
    std::map<TaskId, Seconds> waiting;  ///< With their arrivals. The first is the critical task.
    std::map<TaskId, bool> unreturned;  ///< With whether they are finished.
  };

  [[nodiscard]] double priority(const Queue& queue, Seconds now, Seconds oldest) const;

  SchedulingPolicy policy_;
  std::map<std::string, Queue> queues_;
  std::map<StreamId, Stream> streams_;
  TaskId next_id_ = 0;
};

}  // namespace saccade::inference
