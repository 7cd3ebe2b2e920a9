#include "saccade/fleet/assignments.h"

#include <bit>

namespace saccade::fleet {
namespace {

using enum Deployment::State;

class AssignmentBuilder {
 public:
  AssignmentBuilder(const Topology& topology, const FleetState& state, const Monitor& monitor)
      : topology_(topology), state_(state), monitor_(monitor) {}

  void add_nodes(const std::vector<Card>& models, const Conditions& conditions) {
    for (size_t index = 0; const Node& node : topology_.nodes) {
      Assignment& assignment =
          assignments_[node.name] = {.slowdown = node.slowdown, .interface = node.interface, .cores = node.cores};
      for (const Card& model : models) {
        if (node.cores > 0 && !conditions.nodes[index].unit_seconds.contains(model->digest))
          assignment.models.push_back(model->digest);
      }
      for (size_t other = 0; const Node& above : topology_.nodes) {
        const bool may_send = node.tier == Tier::kSensor ? other == node.gateway : above.tier > node.tier;
        if (const std::string address = address_of(above.name); may_send && !address.empty())
          assignment.neighbours[above.name] = address;
        ++other;
      }
      ++index;
    }
  }

  void add_camera(const std::string& name, const Conditions::Pictures& pictures) {
    const Camera& camera = topology_.cameras.at(name);
    std::vector<Target> targets;
    for (const auto& [id, deployment] : state_.deployments) {
      const bool held = deployment.replaces != 0 && deployment.state < kRunning;
      if (deployment.placement.camera == name && (deployment.state == kRunning || held))
        targets.push_back({deployment.stages.front(), held ? "" : address_of(deployment.hosts.front()), held,
                           deployment.placement.keeps_fine});
    }
    if (const size_t hub = topology_.hub_of(camera); hub != camera.node) {
      const std::string& host = topology_.nodes[hub].name;
      assignments_[host].stages.push_back(
          {relay_stage(name), {}, std::exchange(targets, {{relay_stage(name), address_of(host)}})});
    }
    Stage::Work work{Stage::Role::kCamera, name, camera.source, camera.rate, camera.size.width, camera.size.height};
    work.fingerprints = camera.fingerprints;
    assignments_[camera.offloads ? name : topology_.nodes[camera.node].name].stages.push_back(
        {camera_stage(name), work, std::move(targets), {}, pictures.coarse, pictures.also_fine});
  }

  void add_deployment(const Deployment& deployment, const std::vector<const Request*>& subscribers) {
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
                   .replies = model.offloaded}};
      for (size_t edge = 0; edge < model.outline.edges.size(); ++edge) {
        if (model.outline.crosses(model.outline.edges[edge], first, stage.work.wanted))
          stage.work.shapes[model.outline.edges[edge].name] = model.profile.edges[edge].shape;
      }
      if (index + 1 < placement.partitions.size())
        stage.targets.push_back({deployment.stages[index + 1], address_of(deployment.hosts[index + 1])});
      for (const Request* subscriber : subscribers) {
        const inference::Outputs outputs = FleetState::exit_of(*subscriber, deployment).outputs;
        if (const size_t end = model.outline.end_of(outputs); end > first && end <= last && !model.offloaded)
          stage.listeners.push_back(
              {subscriber->query.id, subscriber->tenant, static_cast<size_t>(std::countr_zero(outputs))});
      }
      Assignment& assignment = assignments_[deployment.hosts[index]];
      assignment.slowdown = topology_.nodes[node].slowdown;
      assignment.stages.push_back(std::move(stage));
    }
  }

  std::map<std::string, Assignment> take() { return std::move(assignments_); }

 private:
  [[nodiscard]] std::string address_of(const std::string& host) const {
    const Report* report = monitor_.report_of(host);
    return report != nullptr ? report->address : "";
  }

  const Topology& topology_;
  const FleetState& state_;
  const Monitor& monitor_;
  std::map<std::string, Assignment> assignments_;
};

}  // namespace

std::map<std::string, Assignment> make_assignments(const Topology& topology, const std::vector<Card>& models,
                                                   const FleetState& state, const Monitor& monitor,
                                                   const Conditions& conditions) {
  std::set<std::string> cameras;
  std::map<int64_t, std::vector<const Request*>> subscribers;
  for (const auto& [id, request] : state.requests) {
    cameras.insert(request.query.camera);
    subscribers[request.deployment].push_back(&request);
    if (request.handover) subscribers[request.handover->to].push_back(&request);
  }
  AssignmentBuilder builder(topology, state, monitor);
  builder.add_nodes(models, conditions);
  for (const std::string& camera : cameras) builder.add_camera(camera, conditions.pictures.at(camera));
  for (const auto& [id, deployment] : state.deployments) {
    if (deployment.state != kWaiting) builder.add_deployment(deployment, subscribers[id]);
  }
  return builder.take();
}

}  // namespace saccade::fleet
