#pragma once

#include <condition_variable>
#include <future>

#include "saccade/base/thread_pool.h"
#include "saccade/inference/pool.h"
#include "saccade/inference/scheduler.h"

namespace saccade::inference {

/// One input for one model. Preparing it and reading the outputs are the caller's work, on the caller's thread.
struct InferenceRequest {
  std::string key;                            ///< Of the model in the pool. Inputs of one key and shape are batched.
  std::function<ModelPool::Instance()> open;  ///< Readies that model, if the pool has none idle. For any thread.
  std::shared_ptr<const Tensor> input;        ///< Must not change until the result is ready.
  Seconds arrival{};                          ///< Of its frame, by the service's clock. Zero means now.

  /// Of a request that a StagedDetector can answer, and so an Overflow too.
  struct Staging {
    bool int8 = false, may_exit = false;
  };
  std::optional<Staging> staging;
};

struct InferenceResult {
  std::vector<Tensor> outputs;
  std::string runtime;
  double gflops = 0;
  bool staged = false;  ///< The outputs are a StagedDetector's, which leaves the gflops to the caller.

  [[nodiscard]] std::vector<TensorView> views() const { return views_of(outputs); }
};

struct ServiceOptions {
  int workers = 0;  ///< With none, each request runs at once on its caller's thread.
  SchedulingPolicy policy = SchedulingPolicy::kLatencyAware;
  double share = 1;  ///< Of its time that a worker may be busy.
  size_t most_idle_models = 8;
};

/// Runs the models of any number of streams. Requests wait in a queue for each key and shape, and a Scheduler says
/// which queue's are run next, as one batch. Queues have no limit, since each stream waits for its own results. For any
/// thread.
class InferenceService {
 public:
  explicit InferenceService(const ServiceOptions& options = {}, const Clock& clock = real_clock());
  InferenceService(const InferenceService&) = delete;
  InferenceService& operator=(const InferenceService&) = delete;
  ~InferenceService();

  StreamId new_stream() { return streams_++; }
  /// A stream's futures become ready in the order of its requests, and carry what the model threw.
  std::future<InferenceResult> submit(StreamId stream, InferenceRequest request);

  ModelPool& pool() { return pool_; }
  /// Summed over the workers.
  [[nodiscard]] Seconds busy() const { return Seconds(busy_seconds_); }
  /// Of that, what they had a CPU for.
  [[nodiscard]] Seconds cpu() const { return Seconds(cpu_seconds_); }
  [[nodiscard]] int workers() const { return options_.workers; }
  /// The requests that wait or run.
  [[nodiscard]] size_t unfinished() const;

 private:
  struct Job {
    InferenceRequest request;
    std::promise<InferenceResult> promise;
    InferenceResult result;
    std::exception_ptr failure;

    void deliver() { failure ? promise.set_exception(failure) : promise.set_value(std::move(result)); }
  };

  void run_batch(std::span<Job* const> jobs);
  void serve();

  ServiceOptions options_;
  const Clock& clock_;
  ModelPool pool_;
  std::atomic<StreamId> streams_ = 0;
  std::atomic<double> busy_seconds_ = 0, cpu_seconds_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  bool closing_ = false;
  Scheduler scheduler_;
  std::map<TaskId, Job> jobs_;
  ThreadPool workers_;
};

/// Somewhere else than this process to run a detector's network, such as the fleet.
class NetworkHost {
 public:
  virtual ~NetworkHost() = default;
  /// Before the first frame. `only_size` is empty if the input may have any size. It may wait.
  virtual void expect(const Network& network, Size only_size) = 0;
  virtual ModelPool::Instance open(const Network& network, Size input, const RuntimeOptions& runtime, int threads) = 0;
};

/// Other computers, which take the built-in detector's work that this one has no time for. For any thread.
class Overflow {
 public:
  virtual ~Overflow() = default;
  using RunHere = std::function<std::future<InferenceResult>()>;
  /// For a request with `staging`. It is run here if that is better, and also if the other computer fails. The result
  /// must be taken on the caller's thread, or be dropped.
  virtual std::future<InferenceResult> submit(const InferenceRequest& request, RunHere run_here) = 0;
};

/// One stream's way to a service. Copies are the same stream.
class InferenceClient {
 public:
  /// With a service of its own, which has no workers.
  InferenceClient() : InferenceClient(std::make_shared<InferenceService>()) {}
  explicit InferenceClient(std::shared_ptr<InferenceService> service,
                           std::shared_ptr<NetworkHost> detector_host = nullptr,
                           std::shared_ptr<Overflow> overflow = nullptr)
      : service_(std::move(service)),
        stream_(service_->new_stream()),
        detector_host_(std::move(detector_host)),
        overflow_(std::move(overflow)) {}

  [[nodiscard]] std::future<InferenceResult> submit(InferenceRequest request) const {
    if (!overflow_ || !request.staging) return service_->submit(stream_, std::move(request));
    return overflow_->submit(
        request, [service = service_, stream = stream_, request] { return service->submit(stream, request); });
  }
  [[nodiscard]] ModelPool& pool() const { return service_->pool(); }
  /// Null for this process.
  [[nodiscard]] const std::shared_ptr<NetworkHost>& detector_host() const { return detector_host_; }

 private:
  std::shared_ptr<InferenceService> service_;
  StreamId stream_;
  std::shared_ptr<NetworkHost> detector_host_;
  std::shared_ptr<Overflow> overflow_;
};

}  // namespace saccade::inference
