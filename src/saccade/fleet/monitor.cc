#include "saccade/fleet/monitor.h"

#include <algorithm>

namespace saccade::fleet {

Monitor::Monitor(const Topology& topology, const std::vector<Card>& models, bool scaling)
    : topology_(topology), models_(models), scaling_(scaling), gauges_(topology.nodes.size()) {}

void Monitor::on_report(Seconds now, const Report& report) {
  hosts_.members[report.host] = {now,
                                 {.address = report.address,
                                  .stages = report.stages,
                                  .unreachable = report.unreachable,
                                  .traffic = report.traffic,
                                  .problem = report.problem,
                                  .busy = report.busy,
                                  .excess = report.excess,
                                  .handed_over = report.handed_over}};
  const std::optional<size_t> node = topology_.find(report.host);
  if (!node) return;
  for (const Card& model : models_) {
    const auto timed = report.unit_seconds.find(model->digest);
    if (timed != report.unit_seconds.end() && timed->second.size() == model->outline.units.size())
      gauges_[*node].unit_seconds[model->digest] = std::make_shared<const std::vector<double>>(timed->second);
  }
}

void Monitor::age(Seconds now) {
  hosts_.expire(now);
  for (size_t node = 0; Gauges& gauges : gauges_) {
    for (ScalingFactor* factor : {&gauges.compute, &gauges.link, &gauges.crowding}) factor->age(now);
    // It may return on other hardware.
    if (report_of(topology_.nodes[node++].name) == nullptr) gauges.unit_seconds.clear();
  }
}

void Monitor::observe_compute(Seconds now, size_t node, double ratio) {
  if (scaling_) gauges_[node].compute.add(now, ratio * gauges_[node].compute.value());
}

void Monitor::observe_transfer(Seconds now, size_t from, size_t to, double ratio) {
  if (!scaling_) return;
  for (const size_t node : topology_.uplinks_between(from, to))
    gauges_[node].link.add(now, ratio * gauges_[node].link.value());
}

void Monitor::note_foreign_traffic(Seconds now, size_t node, double traffic) {
  const double bandwidth = topology_.nodes[node].uplink.bits_per_second;
  gauges_[node].crowding.add(now, bandwidth / std::clamp(bandwidth - traffic, kLeastSpareShare * bandwidth, bandwidth));
}

const Report* Monitor::report_of(const std::string& host) const {
  const auto found = hosts_.members.find(host);
  return found != hosts_.members.end() ? &found->second.status : nullptr;
}

const StageReport* Monitor::stage(const std::string& host, const std::string& id) const {
  const Report* report = report_of(host);
  if (report == nullptr) return nullptr;
  const auto found = std::ranges::find(report->stages, id, &StageReport::id);
  return found != report->stages.end() ? &*found : nullptr;
}

bool Monitor::is_timing(size_t node) const {
  return topology_.nodes[node].cores > 0 && report_of(topology_.nodes[node].name) != nullptr &&
         std::ranges::any_of(models_, [&](const Card& model) {
           return !model->offloaded && !gauges_[node].unit_seconds.contains(model->digest);
         });
}

Conditions Monitor::conditions() const {
  Conditions conditions = Conditions::nominal(topology_, {});
  for (const auto& [camera, sizes] : pictures_) conditions.pictures[camera] = sizes;
  for (size_t index = 0; index < gauges_.size(); ++index) {
    const Node& node = topology_.nodes[index];
    const Gauges& gauges = gauges_[index];
    const Report* report = report_of(node.name);
    Conditions::OfNode& state = conditions.nodes[index];
    // Planning with some of the models would put the first requests in the wrong ones.
    state = {.free_cores = report != nullptr && !is_timing(index) ? node.cores : 0,
             .compute_factor = gauges.compute.value(),
             .link_factor = gauges.link.value(),
             .traffic = node.uplink.bits_per_second * (1 - 1 / gauges.crowding.value()),
             .unit_seconds = gauges.unit_seconds};
    for (size_t other = 0; report != nullptr && other < gauges_.size(); ++other) {
      if (std::ranges::count(report->unreachable, topology_.nodes[other].name) > 0) state.unreachable.insert(other);
    }
  }
  return conditions;
}

std::optional<Seconds> Monitor::last_shift() const {
  std::optional<Seconds> last;
  for (const Gauges& gauges : gauges_)
    last = std::max({last, gauges.compute.shifted(), gauges.link.shifted(), gauges.crowding.shifted()});
  return last;
}

}  // namespace saccade::fleet
