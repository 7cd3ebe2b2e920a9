#include "saccade/counting/live/alerts.h"

#include <format>

namespace saccade::live {

std::vector<Alerts::Alert> Alerts::see(const counting::FrameResult& result) {
  using enum events::Event::Kind;
  for (const events::Event& event : result.events) {
    if (event.kind == kEnter || event.kind == kLeave)
      zones_[event.gate - spec_.site.lines.size()].inside += event.kind == kEnter ? 1 : -1;
  }
  std::vector<Alert> alerts;
  if (!result.frame) {
    for (Zone& zone : zones_) zone.inside = 0;
    return alerts;
  }
  const Seconds now = result.frame->arrival;
  for (size_t i = 0; i < zones_.size(); ++i) {
    Zone& zone = zones_[i];
    const std::string& name = spec_.site.zones[i].name;
    const bool crowded = spec_.alerts.crowded.contains(name) && zone.inside >= spec_.alerts.crowded.at(name);
    if (crowded != zone.alerted && now - zone.agreed < (crowded ? 3s : 30s)) continue;
    if (crowded && !zone.alerted)
      alerts.push_back({"crowded", std::format("{} is crowded, with {} inside", name, zone.inside)});
    zone.alerted = crowded;
    zone.agreed = now;
  }
  if (const auto finding = spec_.alerts.tamper ? tamper_.see(result.thumbnail, now) : std::nullopt) {
    alerts.push_back(finding == events::TamperDetector::Finding::kMoved
                         ? Alert{"moved", "The view has changed, so lines and zones may be out of place"}
                         : Alert{"blinded", "The picture shows next to nothing"});
  }
  return alerts;
}

std::map<std::string, int> Alerts::occupancy() const {
  std::map<std::string, int> counts;
  for (size_t i = 0; i < zones_.size(); ++i) counts[spec_.site.zones[i].name] = zones_[i].inside;
  return counts;
}

}  // namespace saccade::live
