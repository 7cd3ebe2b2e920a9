#pragma once

#include <deque>
#include <future>

#include "saccade/base/clock.h"
#include "saccade/fleet/depot.h"
#include "saccade/fleet/parcel.h"

namespace saccade::fleet {

/// What a worker has to tell. Any of it may be absent.
struct News {
  struct Answer {
    size_t output = 0;
    int64_t frame = 0;
    Seconds latency{};
    std::string task, label;
    double score = 0;
  };

  std::optional<std::string> problem;  ///< Empty when it is ready.
  bool took_one = false;               ///< From its queue.
  StageReport sums;
  std::vector<Answer> answers;
  std::optional<Parcel> onward;  ///< Or back, if it is a reply.
};

/// All of it must outlive the workers.
struct Workplace {
  const Clock& clock;
  Depot& depot;
  inference::RuntimeOptions runtime;
  std::atomic<double> slowdown = 1;
};

/// The thread that reads a camera or runs a partition.
class Worker {
 public:
  /// `tell` is called on the worker's thread.
  Worker(Stage::Work work, Workplace& workplace, std::function<void(News)> tell);
  /// Waits for the thread; see stop().
  ~Worker() { stop(); }

  /// False if 16 are waiting already. Its `sent` has become the time that it spent on the way.
  bool take(Parcel parcel);
  void set_grades(bool coarse, bool also_fine) {
    coarse_ = coarse;
    also_fine_ = also_fine;
  }
  /// Returns at once. True when the thread has ended.
  bool stop();

 private:
  void read_camera();
  void run_partition();
  std::optional<Parcel> next();

  Stage::Work work_;
  Workplace& workplace_;
  std::function<void(News)> tell_;
  StopFlag stop_;
  std::atomic<bool> coarse_ = false, also_fine_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Parcel> queue_;
  std::future<void> done_;
};

}  // namespace saccade::fleet
