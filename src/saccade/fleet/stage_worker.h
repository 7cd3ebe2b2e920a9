#pragma once

#include <deque>
#include <future>

#include "saccade/base/context.h"
#include "saccade/fleet/agent_messages.h"
#include "saccade/fleet/model_cache.h"
#include "saccade/fleet/wakeup.h"

namespace saccade::fleet {

/// What a StageWorker reports to the network thread. Any of it may be absent.
struct StageEvent {
  struct Answer {
    size_t output = 0;
    int64_t frame = 0;
    Seconds latency{};
    std::string task, label;
    double score = 0;
  };

  std::optional<std::string> problem;  ///< Empty when it is ready.
  bool dequeued = false;               ///< It has taken a frame from its queue.
  StageReport sums;
  std::vector<Answer> answers;
  std::optional<Message> output;  ///< For the next stage; or, if it is a reply, the one before.
};

/// The thread that reads a camera or runs a partition.
class StageWorker {
 public:
  /// Each event notifies `wakeup`. It is stopped by stop(), and not by the context.
  StageWorker(Stage::Work work, ModelCache& models, inference::RuntimeOptions runtime, const Context& context,
              const Wakeup& wakeup);
  /// Waits for the thread; see stop().
  ~StageWorker() { stop(); }

  /// False if 16 are waiting already. Its `sent` has become the time that it spent in transit.
  bool take(Message message);
  std::vector<StageEvent> take_events();
  void configure(const Stage& stage, double slowdown) {
    coarse_ = stage.coarse;
    also_fine_ = stage.also_fine;
    slowdown_ = slowdown;
  }
  /// Returns at once. True when the thread has ended.
  bool stop();

 private:
  void emit(StageEvent event);
  void read_camera();
  void run_partition();
  std::optional<Message> next();

  Stage::Work work_;
  ModelCache& models_;
  inference::RuntimeOptions runtime_;
  const Wakeup& wakeup_;
  StopFlag stop_;
  Context context_;
  std::atomic<double> slowdown_ = 1;
  std::atomic<bool> coarse_ = false, also_fine_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Message> queue_;
  std::vector<StageEvent> events_;
  std::future<void> done_;
};

}  // namespace saccade::fleet
