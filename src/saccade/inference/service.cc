#include "saccade/inference/service.h"

#include "saccade/base/trace.h"

namespace saccade::inference {
namespace {

std::string queue_of(const InferenceRequest& request) {
  std::string queue = request.key;
  for (const int64_t side : request.input->shape) queue += " " + std::to_string(side);
  return queue;
}

}  // namespace

InferenceService::InferenceService(const ServiceOptions& options, const Clock& clock)
    : options_(options),
      clock_(clock),
      pool_(options.most_idle_models, clock),
      scheduler_(options.policy),
      workers_(options.workers) {
  for (int i = 0; i < options.workers; ++i) workers_.submit([this] { serve(); });
}

InferenceService::~InferenceService() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

std::future<InferenceResult> InferenceService::submit(StreamId stream, InferenceRequest request) {
  if (options_.workers == 0) {
    Job job{std::move(request)};
    run_batch(std::array{&job});
    job.deliver();
    return job.promise.get_future();
  }
  const std::scoped_lock lock(mutex_);
  Job& job =
      jobs_[scheduler_.submit(stream, queue_of(request), request.arrival != 0s ? request.arrival : clock_.now())];
  job.request = std::move(request);
  changed_.notify_one();
  return job.promise.get_future();
}

size_t InferenceService::unfinished() const {
  const std::scoped_lock lock(mutex_);
  return jobs_.size();
}

void InferenceService::run_batch(std::span<Job* const> jobs) try {
  const InferenceRequest& first = jobs.front()->request;
  const Trace::Slice slice("inference", first.key);
  std::vector<const Tensor*> inputs;
  inputs.reserve(jobs.size());
  for (const Job* job : jobs) inputs.push_back(job->request.input.get());
  pool_.use(first.key, first.open, [&](ModelPool::Instance& model) {
    std::vector<std::vector<Tensor>> outputs = model.session->run_batch(inputs);
    const Shape& shape = first.input->shape;
    const double gflops = model.gflops * (model.any_size ? shape[2] * shape[3] : 1);
    for (size_t i = 0; i < jobs.size(); ++i)
      jobs[i]->result = {std::move(outputs[i]), model.session->runtime(), gflops, model.staged};
  });
} catch (...) {
  for (Job* job : jobs) job->failure = std::current_exception();
}

void InferenceService::serve() {
  constexpr Seconds kLongestPause = 2s;  // else compiling one model could stall every camera for minutes
  for (std::unique_lock lock(mutex_);;) {
    std::optional<Scheduler::Batch> batch;
    changed_.wait(lock, [&] { return (batch = scheduler_.next(clock_.now())) || closing_; });
    if (!batch) return;
    std::vector<Job*> jobs;
    for (const Scheduler::Task& task : batch->tasks) jobs.push_back(&jobs_.at(task.id));
    lock.unlock();
    const Seconds start = clock_.now(), start_cpu = thread_cpu_time();
    run_batch(jobs);
    cpu_seconds_ += (thread_cpu_time() - start_cpu).count();
    if (options_.share < 1)
      std::this_thread::sleep_for(std::min((clock_.now() - start) * (1 / options_.share - 1), kLongestPause));
    const Seconds took = clock_.now() - start;
    busy_seconds_ += took.count();
    lock.lock();
    for (const TaskId id : scheduler_.finish(*batch, took)) jobs_.extract(id).mapped().deliver();
  }
}

}  // namespace saccade::inference
