#include "saccade/engine/task_engine.h"

#include "saccade/engine/trace.h"

namespace saccade::engine {

TaskEngine::TaskEngine(const EngineOptions& options, const Clock& clock)
    : clock_(clock), share_(options.share), scheduler_(options.policy) {
  for (int i = 0; i < options.workers; ++i) workers_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

std::future<void> TaskEngine::Lane::submit(const std::string& queue, std::function<void()> work) {
  const std::scoped_lock lock(engine_.mutex_);
  Job& job = engine_.jobs_[engine_.scheduler_.submit(stream_, queue, arrival_.value_or(engine_.clock_.now()))];
  job.work = std::move(work);
  engine_.submitted_.notify_one();
  return job.done.get_future();
}

void TaskEngine::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::optional<Scheduler::Batch> batch;
  while (submitted_.wait(lock, stop, [&] { return (batch = scheduler_.next(clock_.now())).has_value(); })) {
    std::vector<Job*> jobs;
    for (const Scheduler::Task& task : batch->tasks) jobs.push_back(&jobs_.at(task.id));
    lock.unlock();
    const Seconds start = clock_.now();
    for (Job* job : jobs) {
      try {
        const Trace::Slice slice("engine", batch->queue);
        job->work();
      } catch (...) {
        job->failure = std::current_exception();
      }
    }
    constexpr Seconds kLongestPause = 2s;  // else compiling one model could stall every camera for minutes
    if (share_ < 1) std::this_thread::sleep_for(std::min((clock_.now() - start) * (1 / share_ - 1), kLongestPause));
    const Seconds took = clock_.now() - start;
    busy_seconds_ += took.count();
    lock.lock();
    for (const TaskId id : scheduler_.finish(*batch, took)) {
      Job job = std::move(jobs_.extract(id).mapped());
      job.failure ? job.done.set_exception(job.failure) : job.done.set_value();
    }
  }
}

}  // namespace saccade::engine
