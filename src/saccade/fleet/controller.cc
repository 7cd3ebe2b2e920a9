#include "saccade/fleet/controller.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/fleet/reconfigurer.h"

namespace saccade::fleet {
namespace {

constexpr const char* kStuck = "it gives no results";
constexpr Seconds kReviewPeriod = 2s;
constexpr Seconds kAgeing = 30s;  // in the queue, which counts as one level of priority

void require_among(const std::string& name, const char* kind, const std::set<std::string_view>& names) {
  if (names.contains(name)) return;
  throw UsageError("there is no {} {}{}", kind, quote(name),
                   names.empty() ? "" : "; " + config::suggestion(name, std::vector(names.begin(), names.end())));
}

}  // namespace

Controller::Controller(Topology topology, std::vector<Card> models, Policy policy, const Clock& clock, int64_t run)
    : topology_(std::move(topology)),
      models_(std::move(models)),
      policy_(std::move(policy)),
      clock_(clock),
      roster_(topology_, run, policy_.own_hosts) {
  measure();
}

void Controller::check_names(const Need& need) const {
  std::set<std::string_view> cameras, names, tasks;
  for (const auto& [name, camera] : topology_.cameras) {
    if (!camera.calls) cameras.insert(name);
  }
  for (const Card& model : models_) {
    if (model->for_caller) continue;
    names.insert(model->name);
    for (const ModelCard::Task& task : model->tasks) {
      if (need.model.empty() || need.model == model->name) tasks.insert(task.name);
    }
  }
  require_among(need.camera, "camera", cameras);
  if (!need.model.empty()) require_among(need.model, "model", names);
  require_among(need.task, "task", tasks);
}

std::optional<Impossibility> Controller::examine(const Need& need) const {
  const Conditions nominal = Conditions::nominal(topology_, models_);
  Conditions idle = monitor_.conditions();
  idle.cushion = policy_.cushion;
  for (size_t index = 0; Conditions::OfNode& node : idle.nodes) {
    const Conditions::OfNode& whole = nominal.nodes[index++];
    node.free_cores = whole.free_cores;  // a node that is down may come back
    node.unreachable.clear();
    node.unit_seconds.insert(whole.unit_seconds.begin(), whole.unit_seconds.end());
  }
  std::optional<Impossibility> why = fleet::examine(need, planner_, models_, idle);
  if (!why || policy_.reconfigure == Policy::Reconfigure::kNever) return why;
  idle.pictures.at(need.camera).coarse = true;
  return fleet::examine(need, planner_, models_, idle) ? why : std::nullopt;
}

void Controller::submit(Request request) {
  request.state = Request::State::kQueued;
  request.queued = now();
  request.reason = "it waits for the next aggregation";
  if (!policy_.hitchhike || roster_.lift_for(request, now()) == nullptr) misses_.push_back(now());
  roster_.requests.emplace(request.need.id, std::move(request));
}

void Controller::cancel(int64_t request) {
  if (roster_.requests.contains(request)) end(request, Request::State::kCancelled);
}

void Controller::end(int64_t request, Request::State state) {
  Request ended = std::move(roster_.requests.extract(request).mapped());
  if (std::exchange(ended.state, state) == Request::State::kQueued) ended.waited += now() - ended.queued;
  ended.reason.clear();
  on_change(ended);
}

void Controller::add_caller(const std::string& name, const Camera& camera, const Card& model) {
  topology_.cameras[name] = camera;
  std::erase_if(models_, [&](const Card& other) { return other->name == model->name; });
  models_.push_back(model);
  measure();
}

void Controller::hear(const Report& report) {
  monitor_.hear(now(), report);
  for (const Result& result : report.results) credit(result);
  for (const StageReport& stage : report.stages) learn_from(stage);
}

void Controller::credit(const Result& result) {
  for (const int64_t id : result.requests) {
    const auto found = roster_.requests.find(id);
    if (found == roster_.requests.end()) continue;
    Request& request = found->second;
    for (const int64_t ridden : {request.deployment, request.handover ? request.handover->to : 0}) {
      const auto deployment = roster_.deployments.find(ridden);
      if (deployment == roster_.deployments.end() || std::ranges::count(deployment->second.stages, result.stage) == 0)
        continue;
      deployment->second.answered = now();
      if (ridden == request.deployment) {
        request.last_frame = result.frame;
      } else if (!request.handover->first_frame) {
        request.handover = {ridden, result.frame, now()};
      }
      const bool accurate = Roster::accuracy_of(request, deployment->second) >= request.need.accuracy;
      request.delivery.add(now(), result, accurate && result.seconds <= request.need.latency.count());
      if (request.delivery.results() == 0) continue;
      request.state = Request::State::kServed;
      if (request.started) continue;
      request.started = now();
      on_change(request);
    }
  }
}

void Controller::learn_from(const StageReport& stage) {
  // The factors are measured without the cushion, or they would learn it away.
  const auto transfer_ratio = [&](size_t from, size_t to, double bytes, double own_traffic, double coding) {
    Conditions bare = conditions_;
    bare.cushion = 1;
    return stage.transfer_seconds / stage.arrivals /
           (Way(topology_, bare, from, to, own_traffic).seconds(bytes) + coding);
  };
  const bool arrived = stage.arrivals > 0 && stage.transfer_seconds > 0;
  for (const auto& [name, camera] : topology_.cameras) {
    if (stage.picture_bytes > 0 && stage.id == camera_stage(name))
      monitor_.note_picture(name, {stage.picture_bytes, stage.coarse_bytes});
    if (!arrived || stage.id != relay_stage(name)) continue;
    const Conditions::Pictures& pictures = conditions_.pictures.at(name);
    const size_t hub = topology_.hub_of(camera);
    monitor_.observe_transfer(
        now(), camera.node, hub,
        transfer_ratio(camera.node, hub, pictures.bytes(), 8 * pictures.all_bytes() * camera.rate, 0));
  }
  for (const auto& [id, deployment] : roster_.deployments) {
    const size_t index = std::ranges::find(deployment.stages, stage.id) - deployment.stages.begin();
    if (index == deployment.stages.size() || (!arrived && stage.runs <= 0)) continue;
    const Placement& placement = deployment.placement;
    const Camera& camera = topology_.cameras.at(placement.camera);
    const Workload workload(placement, conditions_);
    const auto [node, first, last] = placement.partitions[index];
    const size_t from = index == 0 ? topology_.hub_of(camera) : placement.partitions[index - 1].node;
    if (arrived && from != node) {
      monitor_.observe_transfer(
          now(), from, node,
          transfer_ratio(from, node, workload.bytes[first], 8 * workload.bytes[first] * camera.rate,
                         workload.coding_seconds[first]));
    }
    const std::vector<double> times = workload.times_on(conditions_.nodes[node]);
    if (stage.runs > 0 && stage.compute_seconds > 0 && !times.empty() && times[last] > times[first])
      monitor_.observe_compute(now(), node, stage.compute_seconds / stage.runs / (times[last] - times[first]));
  }
}

void Controller::measure() {
  monitor_.age(now());
  conditions_ = monitor_.conditions();
  conditions_.cushion = policy_.cushion;
  const Conditions idle = conditions_;
  std::set<std::string> cameras;
  for (const auto& [id, request] : roster_.requests) cameras.insert(request.need.camera);
  std::erase_if(roster_.grades, [&](const auto& grade) { return !cameras.contains(grade.first); });
  for (const std::string& name : cameras) {
    conditions_.pictures.at(name).coarse = roster_.grades[name].coarse;
    conditions_.pictures.at(name).also_fine = std::ranges::any_of(roster_.deployments, [&](const auto& entry) {
      return entry.second.placement.camera == name && entry.second.placement.keeps_fine;
    });
    const Camera& camera = topology_.cameras.at(name);
    if (topology_.hub_of(camera) != camera.node)
      conditions_.nodes[camera.node].traffic += 8 * conditions_.pictures.at(name).all_bytes() * camera.rate;
  }
  for (const auto& [id, deployment] : roster_.deployments) deployment.footprint.take_from(conditions_);
  for (size_t node = 0; node < idle.nodes.size(); ++node) {
    const Report* report = monitor_.report_of(topology_.nodes[node].name);
    const double own = conditions_.nodes[node].traffic - idle.nodes[node].traffic;
    if (report != nullptr && !topology_.nodes[node].interface.empty())
      monitor_.note_foreign_traffic(now(), node, report->traffic - own);
    if (shunned_until_.contains(node) && now() < shunned_until_[node])
      conditions_.nodes[node].free_cores -= topology_.nodes[node].cores;
  }
  for (auto& [id, deployment] : roster_.deployments) {
    deployment.footprint.give_back(conditions_);
    deployment.placement.coarse =
        conditions_.pictures.at(deployment.placement.camera).coarse && !deployment.placement.keeps_fine;
    deployment.latencies = forecast(deployment.placement, topology_, conditions_);
    deployment.footprint.take_from(conditions_);
  }
}

std::string Controller::camera_problem(const std::string& name) const {
  const Camera& camera = topology_.cameras.at(name);
  if (camera.calls) return "";
  const size_t hub = topology_.hub_of(camera);
  for (const size_t node : {camera.node, hub}) {
    if (monitor_.report_of(topology_.nodes[node].name) == nullptr)
      return std::format("the agent of {} is not running", topology_.nodes[node].name);
  }
  if (conditions_.nodes[camera.node].unreachable.contains(hub))
    return std::format("{} cannot reach {}", topology_.nodes[camera.node].name, topology_.nodes[hub].name);
  const StageReport* stage = monitor_.stage(topology_.nodes[camera.node].name, camera_stage(name));
  if (stage != nullptr && !stage->problem.empty()) return "the camera cannot be read";
  return stage != nullptr && stage->ready ? "" : "the camera is being opened";
}

std::string Controller::fault_of(const Deployment& deployment) const {
  if (std::string problem = camera_problem(deployment.placement.camera); !problem.empty()) return problem;
  size_t at = topology_.hub_of(topology_.cameras.at(deployment.placement.camera));
  for (size_t index = 0; const Partition& partition : deployment.placement.partitions) {
    const std::string& node = topology_.nodes[partition.node].name;
    const StageReport* stage = monitor_.stage(deployment.hosts[index], deployment.stages[index]);
    ++index;
    if (monitor_.report_of(node) == nullptr) return std::format("the agent of {} has gone", node);
    if (conditions_.nodes[at].unreachable.contains(partition.node))
      return std::format("{} cannot reach {}", topology_.nodes[at].name, node);
    if (stage != nullptr && !stage->problem.empty()) return std::format("on {}: {}", node, stage->problem);
    if (stage == nullptr && deployment.state >= Deployment::State::kRunning)
      return std::format("its partition on {} has gone", node);
    at = partition.node;
  }
  const Camera& camera = topology_.cameras.at(deployment.placement.camera);
  const Seconds silence = now() - std::max(deployment.since, deployment.answered);
  const bool stuck =
      deployment.state == Deployment::State::kStarting
          ? silence > 5min
          : deployment.state == Deployment::State::kRunning && !camera.calls && silence > 15s + 3s / camera.rate;
  return stuck ? kStuck : "";
}

void Controller::advance_deployments() {
  using enum Deployment::State;
  constexpr Seconds kShunning = 15s;
  std::map<int64_t, std::string> ended;
  for (auto& [id, deployment] : roster_.deployments) {
    size_t ready = 0;
    Seconds slowest{};
    for (size_t index = 0; index < deployment.stages.size(); ++index) {
      const StageReport* stage = monitor_.stage(deployment.hosts[index], deployment.stages[index]);
      ready += stage != nullptr && stage->ready ? 1 : 0;
    }
    const std::vector<Request*> riders = roster_.riders_of(deployment);
    for (const Request* rider : riders) slowest = std::max(slowest, Roster::recent_latency(*rider, now()).value_or(0s));
    if (const std::string fault = fault_of(deployment); !fault.empty()) {
      log(std::format("fleet: {} on {} has stopped: {}", deployment.placement.model->name, deployment.placement.camera,
                      fault));
      for (size_t index = 0; index < deployment.stages.size(); ++index) {
        const StageReport* stage = monitor_.stage(deployment.hosts[index], deployment.stages[index]);
        if (fault == kStuck || (stage != nullptr && !stage->problem.empty()))
          shunned_until_[deployment.placement.partitions[index].node] = now() + kShunning;
      }
      ended[id] = fault;
      aggregated_ = -Seconds::max();
    } else if (riders.empty() ||
               (deployment.state == kDraining && now() - deployment.since > slowest + 3 * kReportPeriod)) {
      ended[id] = "its deployment gave way to one that failed";
    } else if (deployment.state == kWaiting && !roster_.deployments.contains(deployment.replaces)) {
      deployment.state = kStarting;
      deployment.since = now();
    } else if (deployment.state == kStarting && ready == deployment.stages.size()) {
      start_seconds_.add((now() - std::exchange(deployment.since, now())).count());
      deployment.state = kRunning;
    }
  }
  for (const auto& [id, reason] : ended) roster_.withdraw(id, reason, now());
  if (!ended.empty()) measure();
}

std::vector<Need> Controller::hitchhike() {
  std::vector<Need> queue;
  for (auto& [id, request] : roster_.requests) {
    const bool queued = request.state == Request::State::kQueued;
    request.need.weight = 1 + request.priority + (queued ? (now() - request.queued) / kAgeing : 0);
    if (!queued) continue;
    if (const Deployment* lift = policy_.hitchhike ? roster_.lift_for(request, now()) : nullptr) {
      Roster::assign(request, *lift, now());
      request.hitchhiked = true;
    } else if (std::string problem = camera_problem(request.need.camera); !problem.empty()) {
      request.reason = std::move(problem);
    } else {
      queue.push_back(request.need);
    }
  }
  return queue;
}

void Controller::aggregate(std::vector<Need> queue) {
  aggregated_ = now();
  for (const Plan& plan : planner_.plan_either_grade(queue, conditions_)) {
    const Deployment& deployment = roster_.deploy(plan, conditions_, now());
    for (const int64_t id : plan.served) Roster::assign(roster_.requests.at(id), deployment, now());
  }
  std::erase_if(queue, [&](const Need& need) { return roster_.requests.at(need.id).deployment != 0; });
  for (const Need& need : queue) roster_.requests.at(need.id).reason = "no core that is free now would meet it";
  if (policy_.hitchhike) Reconfigurer(roster_, planner_, conditions_, now(), {}).make_room(queue);
}

Seconds Controller::aggregation_period() const {
  if (policy_.aggregation) return *policy_.aggregation;
  int free_cores = 0;
  for (const Conditions::OfNode& node : conditions_.nodes) free_cores += std::max(node.free_cores, 0);
  // Waiting gathers more requests into each model, which pays only when they are many for the cores that are left.
  return std::clamp<Seconds>(1s * misses_.size() / (free_cores + 1.0), kReportPeriod, 10s);
}

bool Controller::reconfigures() const {
  constexpr Seconds kVigil = 5min;
  return policy_.reconfigure == Policy::Reconfigure::kAlways ||
         (policy_.reconfigure == Policy::Reconfigure::kAuto &&
          std::max(monitor_.last_shift(), troubled_) > now() - kVigil);
}

void Controller::review() {
  reviewed_ = now();
  if (policy_.reconfigure == Policy::Reconfigure::kNever) return;
  for (const auto& [id, request] : roster_.requests) {
    if (request.state == Request::State::kServed && !roster_.is_satisfied(request, now()) &&
        !roster_.deployments.at(request.deployment).meets(request.need))
      troubled_ = now();
  }
  Reconfigurer reconfigurer(roster_, planner_, conditions_, now(), start_time() + 1s);
  if (reconfigurer.regrade(topology_)) measure();
  if (reconfigures()) reconfigurer.mend();
  if (policy_.hitchhike) reconfigurer.merge();
}

void Controller::tick() {
  std::vector<int64_t> expired;
  for (const auto& [id, request] : roster_.requests) {
    if (request.started && request.duration && now() >= *request.started + *request.duration) expired.push_back(id);
  }
  for (const int64_t id : expired) end(id, Request::State::kDone);
  while (!misses_.empty() && misses_.front() < now() - 1min) misses_.pop_front();
  roster_.settle(now());
  measure();
  advance_deployments();

  if (now() - reviewed_ >= kReviewPeriod || monitor_.last_shift() > reviewed_) review();
  std::vector<Need> queue = hitchhike();
  if (now() - aggregated_ >= aggregation_period()) aggregate(std::move(queue));
}

}  // namespace saccade::fleet
