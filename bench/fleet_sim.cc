// The real controller on simulated agents. Reads one scenario a line, as JSON, and answers each with a line.
#include <iostream>
#include <random>

#include "bench/simulators/fleet_simulation.h"
#include "saccade/fleet/service.h"
#include "saccade/forecast/statistics.h"
#include "saccade/inference/scene_network.h"

namespace {

using namespace saccade;
using namespace saccade::fleet;
using output::Json;

constexpr Seconds kRun = 5min, kWindow = 10s;
constexpr int kCameras = 5;

/// Table 8.1's links and the paper's cores. The edge takes Table 7.1's time for a convolution, the cloud half as long
/// and the device four times.
Topology testbed(const ModelCard& deepest, int cameras) {
  constexpr double kConvolutionSeconds = 0.00724;
  std::vector<double> convolutions;
  for (size_t unit = 0; unit < deepest.outline.units.size(); ++unit) {
    if (deepest.outline.units[unit].name == "Conv") convolutions.push_back(deepest.profile.unit_seconds[unit]);
  }
  const double edge = kConvolutionSeconds / forecast::mean(convolutions);
  Topology topology{{{.name = "device", .tier = Tier::kDevice, .cores = 3, .uplink = {24e6, 3ms}, .slowdown = 4 * edge},
                     {.name = "edge", .tier = Tier::kEdge, .cores = 3, .uplink = {40e6, 5ms}, .slowdown = edge},
                     {.name = "cloud", .tier = Tier::kCloud, .cores = 7, .slowdown = edge / 2}}};
  for (int camera = 0; camera < cameras; ++camera) {
    topology.cameras[std::to_string(camera)] = {.node = topology.nodes.size()};
    topology.nodes.push_back({std::format("sensor-{}", camera), Tier::kSensor, 0, {1e6, 1ms}});
  }
  topology.choose_gateways();
  return topology;
}

/// Table 8.2. The baselines place each request as it comes.
Policy policy_named(const std::string& name) {
  using enum Policy::Reconfigure;
  if (name == "Saccade") return {};
  if (name == "Neurosurgeon") return {{false, false, {Tier::kDevice, Tier::kCloud}}, false, 0s, kNever};
  if (name == "Edgent") return {{false, true, {Tier::kDevice, Tier::kEdge}}, false, 0s, kNever};
  const auto has = [&](char feature) { return name.find(feature) != std::string::npos; };
  return {{.early_exit = has('E')}, has('H'), 10s, has('R') ? kAlways : kNever};
}

/// Any camera and task, from 200 to 600 ms, and any accuracy between the worst exit's and the best last exit's.
Query random_query(int64_t id, const std::vector<Card>& models, int cameras, std::mt19937& random) {
  const size_t task = random() % models.front()->tasks.size();
  double worst = 1, best = 0;
  for (const Card& model : models) {
    worst = std::min(worst, std::ranges::min(model->tasks[task].exits, {}, &ModelCard::Exit::accuracy).accuracy);
    best = std::max(best, model->tasks[task].exits.back().accuracy);
  }
  const auto between = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
  return {id, std::to_string(random() % cameras), models.front()->tasks[task].name,
          "", Seconds(between(0.2, 0.6)),         between(worst, best)};
}

/// What the paper measures, every ten seconds.
class Metrics {
 public:
  void sample(const Controller& controller) {
    const Seconds now = controller.now();
    for (const auto& [id, request] : controller.state().requests) {
      if (!request.started || *request.started > now - 1s) continue;
      const std::optional<Seconds> latency = request.results.latency_since(now - kWindow);
      const auto serving = controller.state().deployments.find(request.deployment);
      const bool running = latency && serving != controller.state().deployments.end();
      satisfied_.push_back(running && latency <= request.query.latency &&
                                   FleetState::accuracy_of(request, serving->second) >= request.query.accuracy
                               ? 1
                               : 0);
      if (!running) continue;
      latencies_.push_back(*latency / 1ms);
      const size_t task = *serving->second.placement.model->find(request.query.task);
      if (const auto& forecasts = serving->second.latencies; forecasts && request.settled < now - kWindow)
        errors_.push_back(std::abs((*forecasts)[task] / latency->count() - 1));
    }
    deployments_.push_back(controller.state().deployments.size());
    for (const auto& [id, deployment] : controller.state().deployments)
      splits_.push_back(deployment.stages.size() > 1 ? 1 : 0);
  }

  void close(const Request& request, Seconds now) {
    waits_.push_back((request.waited + (request.state == Request::State::kQueued ? now - request.queued : 0s)).count());
    served_ += request.started ? 1 : 0;
    mostly_satisfied_ += request.started && request.results.satisfying() >= 0.9 * request.results.results() ? 1 : 0;
    moves_ += request.moves;
    lost_ += request.moves > 0 ? request.results.lost() : 0;
  }

  [[nodiscard]] Json json(int submitted) const {
    const auto mean = [](const std::vector<double>& values) { return values.empty() ? 0 : forecast::mean(values); };
    return {{"submitted", submitted},
            {"served", served_},
            {"satisfied", mean(satisfied_)},
            {"satisfied_of_all", mostly_satisfied_ / std::max(1.0, 1.0 * submitted)},
            {"latency_ms", mean(latencies_)},
            {"error", mean(errors_)},
            {"queuing_seconds", mean(waits_)},
            {"models", mean(deployments_)},
            {"split", mean(splits_)},
            {"moves", moves_},
            {"lost", lost_}};
  }

 private:
  std::vector<double> satisfied_, latencies_, errors_, waits_, deployments_, splits_;
  int64_t served_ = 0, mostly_satisfied_ = 0, moves_ = 0, lost_ = 0;
};

Json simulate(const Json& scenario, const std::vector<Card>& models) {
  constexpr Seconds kWarmUp = 2s;
  Policy policy = policy_named(scenario.at("algorithm"));
  if (scenario.contains("period")) policy.aggregation = Seconds(scenario.at("period").get<double>());
  if (!scenario.value("reconfigure", true)) policy.reconfigure = Policy::Reconfigure::kNever;
  policy.scaling = scenario.value("scaling", true);
  const Topology topology = testbed(*models.back(), kCameras);
  Simulation simulation(topology, models, policy, scenario.at("seed"));
  simulation.pictures = {scenario.at("picture_bytes"), scenario.at("coarse_bytes")};
  simulation.count_control_bytes = scenario.value("overheads", false);
  simulation.run_for(kWarmUp);
  Controller& controller = simulation.controller();
  Metrics metrics;
  controller.on_change = [&](const Request& request) {
    if (request.is_over()) metrics.close(request, controller.now());
  };

  std::mt19937 random(scenario.at("seed").get<unsigned>());
  const auto exponential = [&](Seconds mean) { return mean * std::exponential_distribution<double>()(random); };
  const Seconds gap = 1min / scenario.at("per_minute").get<double>(), halving(scenario.value("halve_at", -1.0));
  int submitted = 0;
  Seconds now{}, arrival = exponential(gap);
  for (Seconds window = kWindow; window <= kRun; window += kWindow) {
    for (const Node& node : topology.nodes)
      simulation.truth(node.name).link_share = halving >= 0s && now >= halving ? 0.5 : 1;
    for (; arrival < window; arrival += exponential(gap)) {
      simulation.run_for(arrival - std::exchange(now, arrival));
      const Request request{.query = random_query(++submitted, models, kCameras, random),
                            .duration = exponential(1min)};
      if (!controller.examine(request.query)) controller.submit(request);
    }
    simulation.run_for(window - std::exchange(now, window));
    if (now > halving) metrics.sample(controller);
  }
  for (const auto& [id, request] : controller.state().requests) metrics.close(request, controller.now());
  Json json = metrics.json(submitted);
  json.update({{"data_mbps", 8e-6 * simulation.totals.data_bytes / kRun.count()},
               {"control_kbps", 8e-3 * simulation.totals.control_bytes / kRun.count()},
               {"controller_cpu", simulation.totals.controller_time / kRun}});
  return json;
}

/// The model's tasks and accuracies, on a chain of this many units of random costs.
Card stretched(const ModelCard& model, size_t units, std::mt19937& random) {
  ModelCard card{model.name, model.digest, {}, model.tasks};
  std::uniform_real_distribution<double> scatter(0.5, 1.5);
  const double total = std::reduce(model.profile.unit_seconds.begin(), model.profile.unit_seconds.end());
  for (size_t unit = 0; unit < units; ++unit) {
    card.outline.units.push_back({"Conv"});
    card.outline.edges.push_back({"", unit, {unit}});
    card.profile.unit_seconds.push_back(scatter(random) * total / units);
    card.profile.edges.push_back({{}, scatter(random) * 2e5 / (1 + unit)});
  }
  for (ModelCard::Task& task : card.tasks) {
    for (size_t exit = 0; exit < task.exits.size(); ++exit) {
      const size_t end = units * (exit + 1) / task.exits.size();
      task.exits[exit].outputs = inference::Outputs{1} << card.outline.outputs.size();
      card.outline.outputs.push_back({"", end});
      for (size_t unit = 0; unit < end; ++unit) card.outline.units[unit].serves |= task.exits[exit].outputs;
    }
  }
  return std::make_shared<const ModelCard>(std::move(card));
}

Json time_planner(const Json& scenario, const std::vector<Card>& models) {
  constexpr int kManyCameras = 20;
  std::mt19937 random(scenario.at("seed").get<unsigned>());
  std::vector<Card> deep;
  deep.reserve(models.size());
  for (const Card& model : models) deep.push_back(stretched(*model, scenario.at("layers"), random));
  std::vector<Query> queries;
  while (queries.size() < scenario.at("requests"))
    queries.push_back(random_query(std::ssize(queries), deep, kManyCameras, random));
  const Topology topology = testbed(*models.back(), kManyCameras);
  const Seconds start = real_clock().now();
  const std::vector<Plan> plans =
      PlacementPlanner(topology, deep, {}).plan(queries, Conditions::nominal(topology, deep));
  return {{"plan_ms", (real_clock().now() - start) / 1ms}, {"models", plans.size()}};
}

}  // namespace

int main() try {
  std::vector<inference::Model> all;
  all.reserve(inference::kSceneVariants.size());
  for (const inference::SceneVariant& variant : inference::kSceneVariants)
    all.push_back(inference::find_model(variant.name));
  const std::vector<Card> cards = load_cards(all);
  for (std::string line; std::getline(std::cin, line);) {
    const Json scenario = Json::parse(line);
    std::cout << output::json_line(scenario.contains("layers") ? time_planner(scenario, cards)
                                                               : simulate(scenario, cards));
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
