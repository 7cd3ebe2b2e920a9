#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "saccade/base/clock.h"
#include "saccade/engine/scheduler.h"

namespace saccade::engine {

struct EngineOptions {
  Policy policy = Policy::kLatencyAware;
  int workers = 1;
  double share = 1;  ///< Of its time that a worker may be busy.
};

/// Runs the model tasks of all streams on a few threads, in the order that a Scheduler gives.
class TaskEngine {
 public:
  TaskEngine(const EngineOptions& options, const Clock& clock);

  /// One stream's way into the engine. The engine must outlive it and its tasks.
  class Lane {
   public:
    explicit Lane(TaskEngine& engine) : engine_(engine), stream_(engine.streams_++) {}

    /// Later tasks are for a frame that arrived then, by the engine's clock. Until it is set, they arrive as submitted.
    void set_arrival(Seconds arrival) { arrival_ = arrival; }
    /// Futures become ready in the order of their tasks, and carry what the work threw.
    std::future<void> submit(const std::string& queue, std::function<void()> work);
    void run(const std::string& queue, const std::function<void()>& work) { submit(queue, work).get(); }

   private:
    TaskEngine& engine_;
    StreamId stream_;
    std::optional<Seconds> arrival_;
  };

  /// Summed over the workers.
  [[nodiscard]] Seconds busy() const { return Seconds(busy_seconds_); }

 private:
  struct Job {
    std::function<void()> work;
    std::exception_ptr failure;
    std::promise<void> done;
  };

  void serve(const std::stop_token& stop);

  const Clock& clock_;
  double share_;
  std::atomic<StreamId> streams_ = 0;
  std::atomic<double> busy_seconds_ = 0;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  Scheduler scheduler_;
  std::map<TaskId, Job> jobs_;
  std::vector<std::jthread> workers_;
};

}  // namespace saccade::engine
