#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <random>

#include "saccade/base/context.h"
#include "saccade/fleet/protocol_sockets.h"

namespace saccade::cluster {

/// Sends each task to an idle worker of its step. The task of a worker that says goodbye goes to another.
/// Steps are named by their signatures. For any thread.
class Dispatcher {
 public:
  Dispatcher(const net::Address& listen, const std::string& key, Context context);

  [[nodiscard]] const net::Address& address() const { return socket_.address(); }
  int workers_for(const std::string& step);
  bool has_tasks(const std::string& step);
  /// Waits for the reply. Nothing on a stop, or if the step has had no worker for `timeout`. Throws if its worker dies.
  std::optional<std::string> call(const std::string& step, const std::string& payload, Seconds timeout);

 private:
  /// Longer than for agents, since a false alarm costs the file one of its tries.
  static constexpr Seconds kWorkerTimeout = 10s;

  struct Task {
    int64_t number = 0;
    std::string step, payload;
    std::string worker;
    Seconds confirmed{};  ///< When its worker last said that it had it.
    std::optional<std::string> reply;
  };
  struct WorkerStatus {
    std::string step;
    bool busy = false;
  };

  [[nodiscard]] int count_workers(const std::string& step) const;
  fleet::Message answer(const std::string& peer, fleet::Message message);
  void assign_tasks();
  void run(const std::stop_token& stop);

  Context context_;
  net::Mesh mesh_;
  fleet::CoordinatorSocket socket_;
  std::mutex mutex_;
  std::condition_variable replied_;
  std::list<Task> tasks_;
  fleet::Membership<WorkerStatus> workers_{kWorkerTimeout};  ///< By peer.
  int64_t last_number_ = std::random_device()();             ///< An earlier coordinator's workers may still reply.
  std::jthread thread_;
};

/// The other end: takes a Dispatcher's tasks for the step with this signature, one at a time, until the context is
/// stopped. `run` turns a task into its reply. Gives how many it finished.
int run_task_worker(const net::Address& coordinator, const std::string& key, const std::string& signature,
                    const std::function<std::string(const std::string&)>& run, const Context& context,
                    const fleet::Log& log);

}  // namespace saccade::cluster
