#include "saccade/fleet/latency_model.h"

#include <algorithm>
#include <utility>

namespace saccade::fleet {
namespace {

constexpr double kHandlingSeconds = 0.0005;      // of a message, however small
constexpr double kPictureCodingSeconds = 0.002;  // scaling, JPEG and back
constexpr double kUsualBitsPerPixel = 1.5;       // of a fine JPEG, until a camera has reported; a coarse one has half
constexpr double kBusiestCore = 0.9;             // the share of its time beyond which a queue builds up

}  // namespace

Conditions Conditions::nominal(const Topology& topology, std::span<const Card> models) {
  Conditions conditions;
  for (const Node& node : topology.nodes) {
    OfNode& state = conditions.nodes.emplace_back(OfNode{.free_cores = node.cores});
    for (const Card& model : models) {
      std::vector<double> seconds = model->profile.unit_seconds;
      for (double& each : seconds) each *= node.slowdown;
      state.unit_seconds[model->digest] = std::make_shared<const std::vector<double>>(std::move(seconds));
    }
  }
  for (const auto& [name, camera] : topology.cameras)
    conditions.pictures[name] = {camera.size.area() * kUsualBitsPerPixel / 8,
                                 camera.size.area() * kUsualBitsPerPixel / 16};
  return conditions;
}

NetworkPath::NetworkPath(const Topology& topology, const Conditions& conditions, size_t from, size_t to,
                         double own_traffic) {
  for (const size_t node : topology.uplinks_between(from, to)) {
    const Link& link = topology.nodes[node].uplink;
    const Conditions::OfNode& state = conditions.nodes[node];
    const double background = std::max(state.traffic - std::exchange(own_traffic, 0), 0.0);
    const double spare =
        conditions.cushion * std::max(link.bits_per_second - background, kLeastSpareShare * link.bits_per_second);
    fixed += state.link_factor * (link.delay.count() + kHandlingSeconds);
    per_byte += state.link_factor * 8 / spare;
    bytes_per_second = std::min(bytes_per_second, spare / 8 / std::max(state.link_factor, 1.0));
  }
  if (conditions.nodes[from].unreachable.contains(to)) bytes_per_second = -1;
}

Workload::Workload(const Placement& placement, const Conditions& conditions)
    : camera(placement.camera),
      model(placement.model),
      exits(placement.exits),
      wanted(model->outputs_of(exits)),
      cuts{0} {
  const inference::Outline& outline = model->outline;
  for (size_t unit = 0; unit < outline.units.size(); ++unit) {
    if ((outline.units[unit].serves & wanted) != 0) cuts.push_back(unit + 1);
  }
  for (size_t task = 0; task < exits.size(); ++task)
    ends.push_back(exits[task] ? outline.end_of(model->tasks[task].exits[*exits[task]].outputs) : 0);

  bytes.resize(outline.units.size() + 1);
  coding_seconds.resize(bytes.size());
  for (size_t index = 0; index < outline.edges.size(); ++index) {
    const inference::Outline::Edge& edge = outline.edges[index];
    for (size_t cut = edge.from_cut; outline.crosses(edge, cut, wanted); ++cut) {
      bytes[cut] += model->profile.edges[index].bytes;
      coding_seconds[cut] += model->profile.edges[index].coding_seconds;
    }
  }
  if (model->offloaded) return;
  const Conditions::Pictures& pictures = conditions.pictures.at(camera);
  bytes.front() = placement.coarse ? pictures.coarse_bytes : pictures.fine_bytes;
  bytes_ahead = pictures.coarse && !placement.coarse ? pictures.coarse_bytes : 0;
  coding_seconds.front() = 0;  // every route pays it
}

std::vector<double> Workload::times_on(const Conditions::OfNode& node) const {
  const auto timed = node.unit_seconds.find(model->digest);
  if (timed == node.unit_seconds.end()) return {};
  std::vector<double> times{0};
  for (size_t unit = 0; const double seconds : *timed->second) {
    const bool runs = (model->outline.units[unit++].serves & wanted) != 0;
    times.push_back(times.back() + (runs ? node.compute_factor * seconds : 0));
  }
  return times;
}

Route::Route(const Workload& workload, const Topology& topology, const Conditions& conditions,
             std::span<const size_t> nodes)
    : workload_(workload) {
  const Camera& camera = topology.cameras.at(workload.camera);
  rate_ = camera.rate;
  size_t at = topology.hub_of(camera);
  const double picture = workload.bytes_ahead + workload.bytes.front();
  const NetworkPath to_hub(topology, conditions, camera.node, at,
                           8 * conditions.pictures.at(workload.camera).all_bytes() * rate_);
  open_ = picture * rate_ <= to_hub.bytes_per_second;
  lead_ = to_hub.seconds(picture) + (camera.offloads ? 0 : kPictureCodingSeconds);
  for (const size_t node : nodes) {
    hops_.push_back(
        {NetworkPath(topology, conditions, at, node), node != at, workload.times_on(conditions.nodes[node])});
    open_ = open_ && !hops_.back().times.empty();
    if (camera.offloads) lead_ += hops_.back().path.seconds(workload.model->profile.output_bytes);
    at = node;
  }
}

bool Route::forecast(std::span<const Partition> partitions, std::span<double> latencies) const {
  if (!open_) return false;
  double elapsed = lead_;
  for (size_t index = 0; const auto& [node, first, last] : partitions) {
    const auto& [path, moves, times] = hops_[index++];
    const double bytes = workload_.bytes[first], work = times[last] - times[first];
    if (bytes * rate_ > path.bytes_per_second || work * rate_ > kBusiestCore) return false;
    elapsed += moves ? path.seconds(bytes) + workload_.coding_seconds[first] : 0;
    for (size_t task = 0; const size_t end : workload_.ends) {
      if (end > first && end <= last) latencies[task] = elapsed + times[end] - times[first];
      ++task;
    }
    elapsed += work;
  }
  return true;
}

std::optional<std::vector<double>> forecast(const Placement& placement, const Topology& topology,
                                            const Conditions& conditions) {
  const Workload workload(placement, conditions);
  std::vector<size_t> nodes(placement.partitions.size());
  std::ranges::transform(placement.partitions, nodes.begin(), &Partition::node);
  std::vector<double> latencies(placement.exits.size());
  if (!Route(workload, topology, conditions, nodes).forecast(placement.partitions, latencies)) return std::nullopt;
  return latencies;
}

Footprint::Footprint(const Placement& placement, const Topology& topology, const Conditions& conditions) {
  const Workload workload(placement, conditions);
  const Camera& camera = topology.cameras.at(placement.camera);
  size_t at = topology.hub_of(camera);
  for (const Partition& partition : placement.partitions) {
    cores.push_back(partition.node);
    for (const size_t link : topology.uplinks_between(std::exchange(at, partition.node), partition.node))
      traffic[link] += 8 * workload.bytes[partition.first] * camera.rate;
  }
}

void Footprint::apply(Conditions& conditions, int times) const {
  for (const size_t node : cores) conditions.nodes[node].free_cores -= times;
  for (const auto& [node, bits] : traffic) conditions.nodes[node].traffic += times * bits;
}

}  // namespace saccade::fleet
