#pragma once

#include <future>

#include "saccade/base/context.h"
#include "saccade/fleet/subscriptions.h"

namespace saccade::fleet {

/// The thread that carries out one AnalysisOrder. It opens the camera again whenever it must.
class AnalysisWorker {
 public:
  AnalysisWorker(const AnalysisOrder& order, inference::DetectorOptions detecting);
  /// Waits for the thread; see stop().
  ~AnalysisWorker() { stop(); }

  [[nodiscard]] const AnalysisOrder& order() const { return order_; }
  void set_subscribers(const std::vector<AnalysisOrder::Subscriber>& subscribers);
  std::vector<Result> take_results();
  StageReport take_report();
  /// Returns at once. True when the thread has ended.
  bool stop();

 private:
  void keep_watching();
  void watch(inference::Detector& detector, Subscriptions& subscriptions);
  /// True if the analyser needs another site.
  bool follow_subscribers(Subscriptions& subscriptions);
  void post(std::vector<Result> results, Seconds latency, int64_t dropped);

  inference::DetectorOptions detecting_;
  StopFlag stop_;
  std::mutex mutex_;
  AnalysisOrder order_;  ///< Its subscribers are changed under the mutex.
  bool subscribers_changed_ = true;
  std::vector<Result> results_;
  StageReport report_;
  int64_t answers_ = 0;
  std::future<void> done_;
};

}  // namespace saccade::fleet
