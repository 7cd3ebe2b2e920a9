#include "saccade/fleet/controller.h"

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/fleet/reconfigurer.h"

namespace saccade::fleet {
namespace {

constexpr const char* kStuck = "it gives no results";
constexpr Seconds kReviewPeriod = 2s;  // a review replans, which costs too much for every tick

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
      state_(topology_, run, policy_.own_hosts),
      analyses_(topology_, monitor_, run, policy_.cushion) {
  measure();
}

void Controller::check_names(const Query& query) const {
  std::set<std::string_view> cameras, names, tasks;
  for (const auto& [name, camera] : topology_.cameras) {
    if (!camera.offloads) cameras.insert(name);
  }
  for (const Card& model : models_) {
    if (model->offloaded) continue;
    names.insert(model->name);
    for (const ModelCard::Task& task : model->tasks) {
      if (query.model.empty() || query.model == model->name) tasks.insert(task.name);
    }
  }
  if (query.model.empty()) tasks.insert(kAnalysisTasks.begin(), kAnalysisTasks.end());
  require_among(query.camera, "camera", cameras);
  if (!query.model.empty()) require_among(query.model, "model", names);
  require_among(query.task, "task", tasks);
}

bool Controller::is_analysis(const Query& query) const {
  return query.model.empty() && std::ranges::count(kAnalysisTasks, query.task) > 0 &&
         std::ranges::none_of(models_, [&](const Card& model) { return query.task_in(*model).has_value(); });
}

std::vector<const Request*> Controller::requests() const {
  std::vector<const Request*> all;
  for (const auto* kind : {&state_.requests, &analyses_.requests}) {
    for (const auto& [id, request] : *kind) all.push_back(&request);
  }
  std::ranges::sort(all, {}, [](const Request* request) { return request->query.id; });
  return all;
}

const Request* Controller::find(int64_t request) const {
  for (const auto* kind : {&state_.requests, &analyses_.requests}) {
    if (kind->contains(request)) return &kind->at(request);
  }
  return nullptr;
}

std::map<std::string, Assignment> Controller::assignments() const {
  std::map<std::string, Assignment> all = make_assignments(topology_, models_, state_, monitor_, conditions_);
  analyses_.add_to(all);
  for (auto& [host, assignment] : all) {
    assignment.hand_over = policy_.hand_over;
    assignment.early_exit = policy_.early_exit;
  }
  return all;
}

std::optional<Impossibility> Controller::examine(const Query& query) const { return examine(query, 1); }

std::optional<Impossibility> Controller::refusal(const Query& query) const {
  constexpr double kFastestMachine = 100;  // a GPU beside a small board
  std::optional<Impossibility> why = examine(query, 1);
  return why && examine(query, kFastestMachine) ? why : std::nullopt;
}

std::optional<Impossibility> Controller::examine(const Query& query, double speed) const {
  if (is_analysis(query)) {
    const std::string obstacle = analyses_.obstacle(query.camera);
    return obstacle.empty() ? std::nullopt : std::optional(Impossibility{obstacle});
  }
  Topology guessed = topology_;
  for (Node& node : guessed.nodes) node.slowdown /= node.remote || policy_.own_hosts ? speed : 1;
  const Conditions nominal = Conditions::nominal(guessed, models_);
  Conditions idle = monitor_.conditions();
  idle.cushion = policy_.cushion;
  for (size_t index = 0; Conditions::OfNode& node : idle.nodes) {
    const Conditions::OfNode& whole = nominal.nodes[index++];
    node.free_cores = whole.free_cores;  // a node that is down may come back
    node.unreachable.clear();
    node.unit_seconds.insert(whole.unit_seconds.begin(), whole.unit_seconds.end());
  }
  std::optional<Impossibility> why = fleet::examine(query, planner_, models_, idle);
  if (!why || policy_.reconfigure == Policy::Reconfigure::kNever) return why;
  idle.pictures.at(query.camera).coarse = true;
  return fleet::examine(query, planner_, models_, idle) ? why : std::nullopt;
}

void Controller::submit(Request request) {
  request.state = Request::State::kQueued;
  request.queued = now();
  if (is_analysis(request.query)) {
    request.reason = "it is about to be placed";
    analyses_.requests.emplace(request.query.id, std::move(request));
    return;
  }
  request.reason = "it waits for the next aggregation";
  if (!policy_.hitchhike || state_.deployment_to_share(request, now()) == nullptr) misses_.push_back(now());
  state_.requests.emplace(request.query.id, std::move(request));
}

void Controller::cancel(int64_t request) {
  if (find(request) != nullptr) end(request, Request::State::kCancelled);
}

void Controller::end(int64_t request, Request::State state) {
  auto& kind = state_.requests.contains(request) ? state_.requests : analyses_.requests;
  Request ended = std::move(kind.extract(request).mapped());
  if (std::exchange(ended.state, state) == Request::State::kQueued) ended.waited += now() - ended.queued;
  ended.reason.clear();
  on_change(ended);
}

void Controller::add_offload(const std::string& name, const Camera& camera, const Card& model) {
  topology_.cameras[name] = camera;
  std::erase_if(models_, [&](const Card& other) { return other->name == model->name; });
  models_.push_back(model);
  measure();
}

void Controller::on_report(const Report& report) {
  monitor_.on_report(now(), report);
  for (const Result& result : report.results) record_result(result);
  for (const StageReport& stage : report.stages) learn_from(stage);
  for (const Request* request : analyses_.on_report(now(), report)) on_change(*request);
}

void Controller::record_result(const Result& result) {
  for (const int64_t id : result.requests) {
    const auto found = state_.requests.find(id);
    if (found == state_.requests.end()) continue;
    Request& request = found->second;
    for (const int64_t serving : {request.deployment, request.handover ? request.handover->to : 0}) {
      const auto deployment = state_.deployments.find(serving);
      if (deployment == state_.deployments.end() || std::ranges::count(deployment->second.stages, result.stage) == 0)
        continue;
      deployment->second.answered = now();
      if (serving == request.deployment) {
        request.last_frame = result.frame;
      } else if (!request.handover->first_frame) {
        request.handover = {serving, result.frame, now()};
      }
      const bool accurate = FleetState::accuracy_of(request, deployment->second) >= request.query.accuracy;
      request.results.add(now(), result, accurate && result.seconds <= request.query.latency.count());
      if (request.results.results() == 0) continue;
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
           (NetworkPath(topology_, bare, from, to, own_traffic).seconds(bytes) + coding);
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
  for (const auto& [id, deployment] : state_.deployments) {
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
  for (const auto& [id, request] : state_.requests) cameras.insert(request.query.camera);
  std::erase_if(state_.qualities, [&](const auto& quality) { return !cameras.contains(quality.first); });
  for (const std::string& name : cameras) {
    conditions_.pictures.at(name).coarse = state_.qualities[name].coarse;
    conditions_.pictures.at(name).also_fine = std::ranges::any_of(state_.deployments, [&](const auto& entry) {
      return entry.second.placement.camera == name && entry.second.placement.keeps_fine;
    });
    const Camera& camera = topology_.cameras.at(name);
    if (topology_.hub_of(camera) != camera.node)
      conditions_.nodes[camera.node].traffic += 8 * conditions_.pictures.at(name).all_bytes() * camera.rate;
  }
  for (const auto& [id, deployment] : state_.deployments) deployment.footprint.take_from(conditions_);
  for (size_t node = 0; node < idle.nodes.size(); ++node) {
    const Report* report = monitor_.report_of(topology_.nodes[node].name);
    const double own = conditions_.nodes[node].traffic - idle.nodes[node].traffic;
    if (report != nullptr && !topology_.nodes[node].interface.empty())
      monitor_.note_foreign_traffic(now(), node, report->traffic - own);
    if (quarantined_until_.contains(node) && now() < quarantined_until_[node])
      conditions_.nodes[node].free_cores -= topology_.nodes[node].cores;
  }
  for (auto& [id, deployment] : state_.deployments) {
    deployment.footprint.give_back(conditions_);
    deployment.placement.coarse =
        conditions_.pictures.at(deployment.placement.camera).coarse && !deployment.placement.keeps_fine;
    deployment.latencies = forecast(deployment.placement, topology_, conditions_);
    deployment.footprint.take_from(conditions_);
  }
}

std::string Controller::camera_problem(const std::string& name) const {
  const Camera& camera = topology_.cameras.at(name);
  if (camera.offloads) return "";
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
  constexpr Seconds kStartTimeout = 5min;  // a pod's image may have to be pulled
  constexpr Seconds kResultTimeout = 15s;  // beyond kMissedFrames; a lost connection returns sooner
  constexpr double kMissedFrames = 3;
  const Camera& camera = topology_.cameras.at(deployment.placement.camera);
  const Seconds silence = now() - std::max(deployment.since, deployment.answered);
  if (deployment.state == Deployment::State::kStarting) return silence > kStartTimeout ? kStuck : "";
  const bool expects_results = deployment.state == Deployment::State::kRunning && !camera.offloads;
  return expects_results && silence > kResultTimeout + 1s * kMissedFrames / camera.rate ? kStuck : "";
}

void Controller::advance_deployments() {
  using enum Deployment::State;
  constexpr Seconds kQuarantine = 15s;                  // so that the next plan tries another node
  constexpr Seconds kDrainTime = 3 * kHeartbeatPeriod;  // for the assignment to arrive, and the last results to return
  std::map<int64_t, std::string> ended;
  for (auto& [id, deployment] : state_.deployments) {
    size_t ready = 0;
    Seconds slowest{};
    for (size_t index = 0; index < deployment.stages.size(); ++index) {
      const StageReport* stage = monitor_.stage(deployment.hosts[index], deployment.stages[index]);
      ready += stage != nullptr && stage->ready ? 1 : 0;
    }
    const std::vector<Request*> subscribers = state_.subscribers_of(deployment);
    for (const Request* subscriber : subscribers)
      slowest = std::max(slowest, FleetState::recent_latency(*subscriber, now()).value_or(0s));
    if (const std::string fault = fault_of(deployment); !fault.empty()) {
      log(std::format("fleet: {} on {} has stopped: {}", deployment.placement.model->name, deployment.placement.camera,
                      fault));
      for (size_t index = 0; index < deployment.stages.size(); ++index) {
        const StageReport* stage = monitor_.stage(deployment.hosts[index], deployment.stages[index]);
        if (fault == kStuck || (stage != nullptr && !stage->problem.empty()))
          quarantined_until_[deployment.placement.partitions[index].node] = now() + kQuarantine;
      }
      ended[id] = fault;
      aggregated_ = -Seconds::max();
    } else if (subscribers.empty() ||
               (deployment.state == kDraining && now() - deployment.since > slowest + kDrainTime)) {
      ended[id] = "its deployment gave way to one that failed";
    } else if (deployment.state == kWaiting && !state_.deployments.contains(deployment.replaces)) {
      deployment.state = kStarting;
      deployment.since = now();
    } else if (deployment.state == kStarting && ready == deployment.stages.size()) {
      start_seconds_.add((now() - std::exchange(deployment.since, now())).count());
      deployment.state = kRunning;
    }
  }
  for (const auto& [id, reason] : ended) state_.withdraw(id, reason, now());
  if (!ended.empty()) measure();
}

std::vector<Query> Controller::hitchhike() {
  std::vector<Query> queue;
  for (auto& [id, request] : state_.requests) {
    request.query.weight = request.weight_at(now());
    if (request.state != Request::State::kQueued) continue;
    if (const Deployment* shared = policy_.hitchhike ? state_.deployment_to_share(request, now()) : nullptr) {
      FleetState::assign(request, *shared, now());
      request.hitchhiked = true;
    } else if (std::string problem = camera_problem(request.query.camera); !problem.empty()) {
      request.reason = std::move(problem);
    } else {
      queue.push_back(request.query);
    }
  }
  return queue;
}

void Controller::aggregate(std::vector<Query> queue) {
  aggregated_ = now();
  for (const Plan& plan : planner_.plan_either_quality(queue, conditions_)) {
    const Deployment& deployment = state_.deploy(plan, conditions_, now());
    for (const int64_t id : plan.served) FleetState::assign(state_.requests.at(id), deployment, now());
  }
  std::erase_if(queue, [&](const Query& query) { return state_.requests.at(query.id).deployment != 0; });
  for (const Query& query : queue) explain_wait(state_.requests.at(query.id));
  if (policy_.hitchhike) Reconfigurer(state_, planner_, conditions_, now(), {}).make_room(queue);
}

void Controller::explain_wait(Request& request) const {
  std::vector<std::string> unready;
  for (size_t index = 0; const Node& node : topology_.nodes) {
    if (monitor_.is_timing(index++)) unready.push_back(node.name + " is still timing its models");
    if (node.cores > 0 && monitor_.report_of(node.name) == nullptr)
      unready.push_back(std::format("the agent of {} is not running", node.name));
  }
  const bool has_cores = std::ranges::any_of(conditions_.nodes, [](const auto& node) { return node.free_cores > 0; });
  if (!unready.empty()) {
    request.reason = join(unready, "; ") + (has_cores ? "; the other nodes' free cores cannot meet it" : "");
  } else if (!has_cores) {
    request.reason = "every core is in use";
  } else if (request.examined < now() - kReviewPeriod) {  // which takes a plan for each exit
    request.examined = now();
    request.reason =
        examine(request.query)
            .value_or(Impossibility{"the free cores, or what is left of the links to them, are too slow for it"})
            .reason;
  }
}

Seconds Controller::aggregation_period() const {
  if (policy_.aggregation) return *policy_.aggregation;
  constexpr Seconds kLongest = 10s;  // the fixed period of T2C
  int free_cores = 0;
  for (const Conditions::OfNode& node : conditions_.nodes) free_cores += std::max(node.free_cores, 0);
  // Waiting gathers more requests into each model, which pays only when they are many for the cores that are left.
  return std::clamp<Seconds>(1s * misses_.size() / (free_cores + 1.0), kHeartbeatPeriod, kLongest);
}

bool Controller::reconfigures() const {
  constexpr Seconds kReconfigureWindow = 5min;  // conditions that have shifted often shift again
  return policy_.reconfigure == Policy::Reconfigure::kAlways ||
         (policy_.reconfigure == Policy::Reconfigure::kAuto &&
          std::max(monitor_.last_shift(), last_unmet_) > now() - kReconfigureWindow);
}

void Controller::review() {
  constexpr Seconds kPlanningDelay = 1s;  // added to a start, for assignments to arrive and the first frame to pass
  reviewed_ = now();
  if (policy_.reconfigure == Policy::Reconfigure::kNever) return;
  for (const auto& [id, request] : state_.requests) {
    if (request.state == Request::State::kServed && !state_.is_satisfied(request, now()) &&
        !state_.deployments.at(request.deployment).meets(request.query))
      last_unmet_ = now();
  }
  Reconfigurer reconfigurer(state_, planner_, conditions_, now(), start_time() + kPlanningDelay);
  if (reconfigurer.choose_qualities(topology_)) measure();
  if (reconfigures()) reconfigurer.repair();
  if (policy_.hitchhike) reconfigurer.merge();
}

void Controller::tick() {
  std::vector<int64_t> expired;
  for (const Request* request : requests()) {
    if (request->started && request->duration && now() >= *request->started + *request->duration)
      expired.push_back(request->query.id);
  }
  for (const int64_t id : expired) end(id, Request::State::kDone);
  while (!misses_.empty() && misses_.front() < now() - 1min) misses_.pop_front();
  state_.settle(now());
  measure();
  advance_deployments();
  analyses_.tick(now());

  if (now() - reviewed_ >= kReviewPeriod || monitor_.last_shift() > reviewed_) review();
  std::vector<Query> queue = hitchhike();
  if (now() - aggregated_ >= aggregation_period()) aggregate(std::move(queue));
}

}  // namespace saccade::fleet
