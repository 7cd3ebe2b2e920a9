#include "saccade/fleet/orders.h"

#include <bit>

namespace saccade::fleet {
namespace {

using enum Deployment::State;

class OrderWriter {
 public:
  OrderWriter(const Topology& topology, const Roster& roster, const Monitor& monitor)
      : topology_(topology), roster_(roster), monitor_(monitor) {}

  void add_nodes(const std::vector<Card>& models, const Conditions& conditions) {
    for (size_t index = 0; const Node& node : topology_.nodes) {
      Orders& orders = orders_[node.name] = {.slowdown = node.slowdown, .interface = node.interface};
      for (const Card& model : models) {
        if (node.cores > 0 && !conditions.nodes[index].unit_seconds.contains(model->digest))
          orders.models.push_back(model->digest);
      }
      for (size_t other = 0; const Node& above : topology_.nodes) {
        const bool may_send = node.tier == Tier::kSensor ? other == node.gateway : above.tier > node.tier;
        if (const std::string address = address_of(above.name); may_send && !address.empty())
          orders.neighbours[above.name] = address;
        ++other;
      }
      ++index;
    }
  }

  void add_camera(const std::string& name, const Conditions::Pictures& pictures) {
    const Camera& camera = topology_.cameras.at(name);
    std::vector<Target> targets;
    for (const auto& [id, deployment] : roster_.deployments) {
      const bool held = deployment.replaces != 0 && deployment.state < kRunning;
      if (deployment.placement.camera == name && (deployment.state == kRunning || held))
        targets.push_back({deployment.stages.front(), held ? "" : address_of(deployment.hosts.front()), held,
                           deployment.placement.keeps_fine});
    }
    if (const size_t hub = topology_.hub_of(camera); hub != camera.node) {
      const std::string& host = topology_.nodes[hub].name;
      orders_[host].stages.push_back(
          {relay_stage(name), {}, std::exchange(targets, {{relay_stage(name), address_of(host)}})});
    }
    Stage::Work work{Stage::Role::kCamera, name, camera.source, camera.rate, camera.size.width, camera.size.height};
    work.fingerprints = camera.fingerprints;
    orders_[camera.calls ? name : topology_.nodes[camera.node].name].stages.push_back(
        {camera_stage(name), work, std::move(targets), {}, pictures.coarse, pictures.also_fine});
  }

  void add_deployment(const Deployment& deployment, const std::vector<const Request*>& riders) {
    const Placement& placement = deployment.placement;
    const ModelCard& model = *placement.model;
    for (size_t index = 0; index < placement.partitions.size(); ++index) {
      const auto [node, first, last] = placement.partitions[index];
      Stage stage{deployment.stages[index],
                  {.role = Stage::Role::kPartition,
                   .camera = placement.camera,
                   .model = model.digest,
                   .first = first,
                   .last = last,
                   .wanted = model.outputs_of(placement.exits),
                   .replies = model.for_caller}};
      for (size_t edge = 0; edge < model.outline.edges.size(); ++edge) {
        if (model.outline.crosses(model.outline.edges[edge], first, stage.work.wanted))
          stage.work.shapes[model.outline.edges[edge].name] = model.profile.edges[edge].shape;
      }
      if (index + 1 < placement.partitions.size())
        stage.targets.push_back({deployment.stages[index + 1], address_of(deployment.hosts[index + 1])});
      for (const Request* rider : riders) {
        const inference::Outputs outputs = Roster::exit_of(*rider, deployment).outputs;
        if (const size_t end = model.outline.end_of(outputs); end > first && end <= last && !model.for_caller)
          stage.listeners.push_back({rider->need.id, rider->tenant, static_cast<size_t>(std::countr_zero(outputs))});
      }
      Orders& orders = orders_[deployment.hosts[index]];
      orders.slowdown = topology_.nodes[node].slowdown;
      orders.stages.push_back(std::move(stage));
    }
  }

  std::map<std::string, Orders> take() { return std::move(orders_); }

 private:
  [[nodiscard]] std::string address_of(const std::string& host) const {
    const Report* report = monitor_.report_of(host);
    return report != nullptr ? report->address : "";
  }

  const Topology& topology_;
  const Roster& roster_;
  const Monitor& monitor_;
  std::map<std::string, Orders> orders_;
};

}  // namespace

std::map<std::string, Orders> make_orders(const Topology& topology, const std::vector<Card>& models,
                                          const Roster& roster, const Monitor& monitor, const Conditions& conditions) {
  std::set<std::string> cameras;
  std::map<int64_t, std::vector<const Request*>> riders;
  for (const auto& [id, request] : roster.requests) {
    cameras.insert(request.need.camera);
    riders[request.deployment].push_back(&request);
    if (request.handover) riders[request.handover->to].push_back(&request);
  }
  OrderWriter writer(topology, roster, monitor);
  writer.add_nodes(models, conditions);
  for (const std::string& camera : cameras) writer.add_camera(camera, conditions.pictures.at(camera));
  for (const auto& [id, deployment] : roster.deployments) {
    if (deployment.state != kWaiting) writer.add_deployment(deployment, riders[id]);
  }
  return writer.take();
}

}  // namespace saccade::fleet
