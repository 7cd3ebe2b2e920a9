#include "saccade/fleet/views.h"

#include "saccade/inference/pose_detector.h"

namespace saccade::fleet {
namespace {

using output::Json;
using output::rounded;

Json milliseconds(std::optional<Seconds> time) { return time ? Json(rounded(*time / 1ms, 1)) : Json(); }

std::string shown_camera(const std::string& name) { return name.substr(name.starts_with(kOffloadPrefix) ? 1 : 0); }

Json node_json(size_t index, const Controller& controller) {
  const Node& node = controller.topology().nodes[index];
  const Conditions::OfNode& state = controller.conditions().nodes[index];
  const Report* report = controller.monitor().report_of(node.name);
  const bool timing = node.cores > 0 && std::ranges::any_of(controller.models(), [&](const Card& model) {
                        return !state.unit_seconds.contains(model->digest);
                      });
  int used = 0;
  for (const auto& [id, deployment] : controller.state().deployments)
    used += deployment.state != Deployment::State::kWaiting ? std::ranges::count(deployment.footprint.cores, index) : 0;
  Json handed_over = Json::array();
  for (const auto& [to, tasks] : report != nullptr ? report->handed_over : decltype(report->handed_over)()) {
    handed_over.push_back({{"to", to},
                           {"pictures", tasks.pictures},
                           {"features", tasks.features},
                           {"taken_back", tasks.taken_back},
                           {"bytes", tasks.bytes}});
  }
  return {{"name", node.name},
          {"tier", name_of(node.tier)},
          {"state", report == nullptr ? "down"
                    : timing          ? "profiling"
                                      : "up"},
          {"cores", node.cores},
          {"used_cores", used},
          {"uplink_mbps", node.gateway ? Json(node.uplink.bits_per_second / 1e6) : Json()},
          {"traffic_mbps", rounded(std::max(state.traffic, 0.0) / 1e6, 3)},
          {"compute_factor", rounded(state.compute_factor, 2)},
          {"link_factor", rounded(state.link_factor, 2)},
          {"unreachable", report != nullptr ? report->unreachable : std::vector<std::string>()},
          {"problem", report != nullptr ? report->problem : ""},
          {"cpu", rounded(report != nullptr ? report->busy : 0, 2)},
          {"handed_over", std::move(handed_over)}};
}

Json analysis_json(int64_t id, const Controller& controller) {
  const AnalysisScheduler& scheduler = controller.analyses();
  const AnalysisScheduler::Analysis& analysis = scheduler.analyses.at(id);
  int subscribers = 0, satisfied = 0;
  for (const auto& [number, request] : scheduler.requests) {
    subscribers += request.deployment == id ? 1 : 0;
    satisfied += request.deployment == id && scheduler.is_satisfied(request, controller.now()) ? 1 : 0;
  }
  return {{"camera", analysis.order.work.camera},
          {"finds", analysis.order.work.poses ? "poses" : "objects"},
          {"node", controller.topology().nodes[analysis.node].name},
          {"state", analysis.running_since ? "running" : "starting"},
          {"problem", scheduler.problem_of(analysis)},
          {"requests", subscribers},
          {"satisfied", satisfied}};
}

/// Adds what a request for boxes, counts or poses has besides.
void add_analysis(const Request& request, const Controller& controller, Json& json) {
  const AnalysisScheduler& scheduler = controller.analyses();
  json.update({{"lines", request.terms.lines}, {"classes", request.terms.classes}});
  if (!request.totals.empty()) json["answer"] = json_of(AnalysisAnswer{request.totals});
  if (request.is_over() || request.deployment == 0) return;
  const AnalysisScheduler::Analysis& analysis = scheduler.analyses.at(request.deployment);
  json["satisfied"] = scheduler.is_satisfied(request, controller.now());
  json["service"] = {{"accuracy", analysis.order.work.accuracy},
                     {"model", analysis.order.work.poses ? inference::kDefaultPoseModel : inference::kBuiltInDetector},
                     {"latency_ms", milliseconds(FleetState::recent_latency(request, controller.now()))},
                     {"nodes", {controller.topology().nodes[analysis.node].name}}};
}

Json answer_in(const ResultLog::Entry& result) {
  return result.answer ? json_of(*result.answer) : Json{{"label", result.label}, {"score", rounded(result.score, 3)}};
}

Json camera_json(const std::string& name, const Controller& controller, bool for_operator) {
  const Camera& camera = controller.topology().cameras.at(name);
  Json json{{"name", name}, {"fps", camera.rate}};
  if (!for_operator) return json;
  const std::string& node = controller.topology().nodes[camera.node].name;
  const StageReport* stage = controller.monitor().stage(node, camera_stage(name));
  const Conditions::Pictures& pictures = controller.conditions().pictures.at(name);
  json.update({{"node", node},
               {"picture_bytes", std::lround(pictures.fine_bytes)},
               {"coarse_bytes", std::lround(pictures.coarse_bytes)},
               {"problem", stage != nullptr ? stage->problem : ""}});
  return json;
}

Json model_json(const ModelCard& model) {
  Json json{{"name", model.name}, {"units", model.outline.units.size()}};
  for (const ModelCard::Task& task : model.tasks) {
    for (const ModelCard::Exit& exit : task.exits) json["tasks"][task.name].push_back(exit.accuracy);
  }
  return json;
}

Json deployment_json(const Deployment& deployment, const Controller& controller) {
  Json json{{"id", deployment.id}, {"state", Deployment::kStateNames[static_cast<size_t>(deployment.state)]}};
  json.update(
      json_of(deployment.placement, deployment.latencies.value_or(std::vector<double>()), controller.topology()));
  int subscribers = 0, satisfied = 0;
  for (const auto& [id, request] : controller.state().requests) {
    subscribers += request.deployment == deployment.id ? 1 : 0;
    satisfied +=
        request.deployment == deployment.id && controller.state().is_satisfied(request, controller.now()) ? 1 : 0;
  }
  json.update({{"requests", subscribers}, {"satisfied", satisfied}});
  return json;
}

}  // namespace

Json json_of(const Placement& placement, std::span<const double> latencies, const Topology& topology) {
  const ModelCard& model = *placement.model;
  Json json{{"camera", shown_camera(placement.camera)},
            {"model", model.name.substr(0, model.offloaded ? model.name.find(kOffloadPrefix) : std::string::npos)},
            {"units", model.outline.units.size()},
            {"coarse", placement.coarse}};
  for (const auto& [node, first, last] : placement.partitions) {
    json["partitions"].push_back({{"node", topology.nodes[node].name},
                                  {"tier", name_of(topology.nodes[node].tier)},
                                  {"first", first},
                                  {"last", last - 1}});
  }
  for (size_t task = 0; task < model.tasks.size(); ++task) {
    if (!placement.exits[task]) continue;
    const ModelCard::Exit& exit = model.tasks[task].exits[*placement.exits[task]];
    json["exits"].push_back({{"task", model.tasks[task].name},
                             {"exit", *placement.exits[task] + 1},
                             {"unit", model.outline.end_of(exit.outputs) - 1},
                             {"accuracy", placement.accuracy_of(task)},
                             {"forecast_ms", latencies.empty() ? Json() : milliseconds(Seconds(latencies[task]))}});
  }
  return json;
}

Json json_of(const Request& request, const Controller& controller) {
  const Query& query = request.query;
  const Seconds now = controller.now();
  const bool queued = request.state == Request::State::kQueued;
  Json json{{"id", query.id},
            {"tenant", request.tenant},
            {"camera", shown_camera(query.camera)},
            {"task", query.task},
            {"model", query.camera.starts_with(kOffloadPrefix) ? "" : query.model},
            {"latency_ms", milliseconds(query.latency)},
            {"accuracy", query.accuracy},
            {"priority", request.priority},
            {"duration", request.duration ? Json(rounded(*request.duration)) : Json()},
            {"state", Request::kStateNames[static_cast<size_t>(request.state)]},
            {"reason", request.reason},
            {"submitted", rounded(request.submitted)},
            {"started", request.started ? Json(rounded(*request.started)) : Json()},
            {"queued_seconds", rounded(request.waited + (queued ? now - request.queued : 0s))},
            {"hitchhiked", request.hitchhiked},
            {"moves", request.moves},
            {"results", request.results.results()},
            {"satisfying_results", request.results.satisfying()},
            {"lost_frames", request.results.lost()},
            {"satisfied", false},
            {"service", nullptr},
            {"answer", request.results.latest().empty() ? Json() : answer_in(request.results.latest().back())}};
  const bool analysed = controller.is_analysis(query);
  if (analysed) add_analysis(request, controller, json);
  if (analysed || queued || request.is_over()) return json;
  json["satisfied"] = controller.state().is_satisfied(request, now);
  const Deployment& deployment = controller.state().deployments.at(request.deployment);
  const Json placed =
      json_of(deployment.placement, deployment.latencies.value_or(std::vector<double>()), controller.topology());
  Json& service = json["service"] = *std::ranges::find(
      placed.at("exits"), query.task, [](const Json& exit) { return exit.at("task").get<std::string>(); });
  service.update(
      {{"model", placed.at("model")}, {"latency_ms", milliseconds(FleetState::recent_latency(request, now))}});
  for (const Json& partition : placed.at("partitions")) {
    if (partition.at("first") <= service.at("unit")) service["nodes"].push_back(partition.at("node"));
  }
  for (const char* key : {"task", "unit"}) service.erase(key);
  return json;
}

Json json_of(const ResultLog::Entry& result) {
  Json json{{"number", result.number}, {"frame", result.frame}, {"time", rounded(result.time - result.latency)}};
  json.update(answer_in(result));
  json["latency_ms"] = milliseconds(result.latency);
  return json;
}

Json json_of(const Impossibility& impossibility) {
  Json json{{"error", impossibility.reason}, {"offers", Json::array()}};
  for (const auto& [model, accuracy, latency] : impossibility.offers)
    json["offers"].push_back({{"model", model}, {"accuracy", accuracy}, {"latency_ms", milliseconds(latency)}});
  return json;
}

Json json_of(const Controller& controller, const Tenant* viewer) {
  Json json{{"cameras", Json::array()}, {"models", Json::array()}, {"requests", Json::array()}};
  for (const auto& [name, camera] : controller.topology().cameras) {
    if (!camera.offloads && (viewer == nullptr || viewer->may_see(name)))
      json["cameras"].push_back(camera_json(name, controller, viewer == nullptr));
  }
  for (const Card& model : controller.models()) {
    if (!model->offloaded) json["models"].push_back(model_json(*model));
  }
  for (const Request* request : controller.requests()) {
    if (viewer == nullptr || viewer->name == request->tenant) json["requests"].push_back(json_of(*request, controller));
  }
  if (viewer != nullptr) return json;
  json.update({{"nodes", Json::array()},
               {"deployments", Json::array()},
               {"analyses", Json::array()},
               {"aggregation_seconds", rounded(controller.aggregation_period())},
               {"start_seconds", rounded(controller.start_time())},
               {"reconfiguring", controller.reconfigures()}});
  for (size_t node = 0; node < controller.topology().nodes.size(); ++node)
    json["nodes"].push_back(node_json(node, controller));
  for (const auto& [id, deployment] : controller.state().deployments)
    json["deployments"].push_back(deployment_json(deployment, controller));
  for (const auto& [id, analysis] : controller.analyses().analyses)
    json["analyses"].push_back(analysis_json(id, controller));
  return json;
}

}  // namespace saccade::fleet
