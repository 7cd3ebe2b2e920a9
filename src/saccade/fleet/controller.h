#pragma once

#include <functional>

#include "saccade/base/clock.h"
#include "saccade/fleet/advice.h"
#include "saccade/fleet/analysis_scheduler.h"
#include "saccade/fleet/assignments.h"
#include "saccade/forecast/ewma.h"

namespace saccade::fleet {

struct Policy {
  enum class Reconfigure {
    kAuto,  ///< For five minutes after conditions have shifted, or have left a request unmet.
    kAlways,
    kNever,
  };
  static constexpr std::array<std::string_view, 3> kReconfigureNames{"auto", "always", "never"};

  Rules rules;
  bool hitchhike = true;
  std::optional<Seconds> aggregation;  ///< Without a period, it follows the load.
  Reconfigure reconfigure = Reconfigure::kAuto;
  bool scaling = true;
  double cushion = 0.9;    ///< See Conditions.
  bool own_hosts = false;  ///< See FleetState.
  // For analyses.
  HandOver hand_over = HandOver::kAuto;
  bool early_exit = false;
};

/// Makes every decision of the fleet. It has no threads or sockets, and its time is given to it, so simulation runs the
/// same one.
class Controller {
 public:
  /// The clock must outlive it. `run` is as for FleetState.
  Controller(Topology topology, std::vector<Card> models, Policy policy, const Clock& clock, int64_t run = 1);

  /// Throws UsageError if the camera, the task or the model is unknown.
  void check_names(const Query& query) const;
  /// Nothing if the fleet could meet it when idle.
  [[nodiscard]] std::optional<Impossibility> examine(const Query& query) const;
  /// The same; but nothing if a machine that has not been timed might be fast enough.
  [[nodiscard]] std::optional<Impossibility> refusal(const Query& query) const;
  /// It asks for boxes, counts or poses, and no model has a task of that name.
  [[nodiscard]] bool is_analysis(const Query& query) const;
  /// Its names must be right, and its id new.
  void submit(Request request);
  void cancel(int64_t request);
  /// A detector that is to run on the fleet. The camera's name begins with kOffloadPrefix.
  void add_offload(const std::string& name, const Camera& camera, const Card& model);

  void on_report(const Report& report);
  void on_goodbye(const std::string& host) { monitor_.on_goodbye(host); }
  /// Call it several times a second.
  void tick();
  [[nodiscard]] std::map<std::string, Assignment> assignments() const;

  /// Called when a request has its first result or new totals, and when it is over and leaves the state.
  std::function<void(const Request&)> on_change = [](const Request&) {};
  std::function<void(const std::string&)> log = [](const std::string&) {};

  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const std::vector<Card>& models() const { return models_; }
  [[nodiscard]] const FleetState& state() const { return state_; }
  [[nodiscard]] const AnalysisScheduler& analyses() const { return analyses_; }
  /// The live ones of both, in order.
  [[nodiscard]] std::vector<const Request*> requests() const;
  /// Null unless it is live.
  [[nodiscard]] const Request* find(int64_t request) const;
  [[nodiscard]] const Monitor& monitor() const { return monitor_; }
  [[nodiscard]] const Conditions& conditions() const { return conditions_; }
  [[nodiscard]] Seconds now() const { return clock_.now(); }
  [[nodiscard]] Seconds aggregation_period() const;
  [[nodiscard]] bool reconfigures() const;
  /// The mean time from a deployment's plan until it runs.
  [[nodiscard]] Seconds start_time() const { return Seconds(start_seconds_.value()); }
  /// Why a camera's frames do not reach its hub. Empty if they do.
  [[nodiscard]] std::string camera_problem(const std::string& camera) const;

 private:
  void record_result(const Result& result);
  void learn_from(const StageReport& stage);
  void end(int64_t request, Request::State state);
  void measure();
  [[nodiscard]] std::string fault_of(const Deployment& deployment) const;
  void advance_deployments();
  void review();
  /// Gives queued requests to deployments that already meet them. Returns the others whose cameras work.
  std::vector<Query> hitchhike();
  void aggregate(std::vector<Query> queue);
  /// Remote machines that have not been timed are taken to be `speed` times as fast as this one.
  [[nodiscard]] std::optional<Impossibility> examine(const Query& query, double speed) const;
  void explain_wait(Request& request) const;

  Topology topology_;
  std::vector<Card> models_;
  Policy policy_;
  const Clock& clock_;
  PlacementPlanner planner_{topology_, models_, policy_.rules};
  Monitor monitor_{topology_, models_, policy_.scaling};
  FleetState state_;
  AnalysisScheduler analyses_;
  Conditions conditions_;              ///< With the deployments.
  forecast::Ewma start_seconds_{0.2};  ///< Of about the last five starts.
  std::deque<Seconds> misses_;         ///< When, in the last minute, new requests could not hitchhike.
  Seconds aggregated_ = -Seconds::max(), reviewed_ = -Seconds::max();
  std::optional<Seconds> last_unmet_;
  std::map<size_t, Seconds> quarantined_until_;  ///< Nodes on which a partition has failed.
};

}  // namespace saccade::fleet
