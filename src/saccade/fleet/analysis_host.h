#pragma once

#include "saccade/fleet/analysis_worker.h"
#include "saccade/fleet/helper_pool.h"

namespace saccade::fleet {

/// An agent's analyses. They share one inference service, which hands its excess to the agents above.
class AnalysisHost {
 public:
  /// `key` is the fleet's.
  AnalysisHost(std::string key, const inference::RuntimeOptions& runtime) : key_(std::move(key)), runtime_(runtime) {}
  ~AnalysisHost();

  void apply(const Assignment& assignment);
  /// Gives each result with its order.
  void take_results(const std::function<void(const AnalysisOrder&, Result)>& take);
  /// At each heartbeat: adds its stages, its load and what it has handed over.
  void add_to(Report& report);

 private:
  std::string key_;
  inference::RuntimeOptions runtime_;
  double cores_ = 1;
  std::shared_ptr<inference::InferenceService> service_;  ///< From the first analysis on.
  std::shared_ptr<HelperPool> helpers_;
  std::map<std::string, std::unique_ptr<AnalysisWorker>> workers_;
  std::vector<std::unique_ptr<AnalysisWorker>> stopping_;
  Seconds measured_ = real_clock().now(), cpu_ = cpu_time();
  forecast::Ewma busy_{0.15};  ///< Of about two seconds' heartbeats.
};

}  // namespace saccade::fleet
