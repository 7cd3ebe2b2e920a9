#include "saccade/server/volume_watch.h"

#include "saccade/analytics/volume.h"
#include "saccade/base/calendar.h"

namespace saccade::server {
namespace {

using ByPlace = std::map<std::string, double>;

std::optional<ByPlace> volume(History& history, const std::string& camera, TimeSpan period) {
  const double watched = history.effort(camera, period).watched / (period.end - period.start);
  if (watched < 0.9) return std::nullopt;
  ByPlace places;
  for (const auto& [key, count] : history.counts(camera, period)) places[key.place] += count / std::min(watched, 1.0);
  return places;
}

std::vector<ByPlace> earlier(History& history, const std::string& camera, TimeSpan period, Seconds step) {
  std::vector<ByPlace> found;
  for (int back = 1; back <= 7; ++back) {
    const Seconds shift = back * step + local_offset(period.start - back * step) - local_offset(period.start);
    std::optional<ByPlace> then = volume(history, camera, {period.start - shift, period.end - shift});
    if (!then) continue;
    // A place that counted nothing for a whole day may not have been drawn yet.
    for (const auto& entry : history.counts(camera, {period.end - shift - 24h, period.end - shift}))
      then->try_emplace(entry.first.place, 0);
    found.push_back(std::move(*then));
  }
  return found;
}

std::vector<double> counts_at(const std::string& place, const std::vector<ByPlace>& periods) {
  std::vector<double> counts;
  for (const ByPlace& period : periods) {
    if (period.contains(place)) counts.push_back(period.at(place));
  }
  return counts;
}

}  // namespace

std::vector<live::Happening> check_volume(History& history, const std::string& camera, const analytics::Site& site,
                                          TimeSpan period) {
  std::vector<live::Happening> alerts;
  std::optional<ByPlace> now = volume(history, camera, period);
  if (!now) return alerts;
  const std::vector<ByPlace> weeks = earlier(history, camera, period, 7 * 24h);
  const std::vector<ByPlace> days = earlier(history, camera, period, 24h);
  for (size_t gate = 0; gate < std::max<size_t>(site.gates(), 1); ++gate) {
    const std::string place = site.gates() > 0 ? site.gate_name(gate) : "";
    const double count = (*now)[place];
    std::vector<double> counts = counts_at(place, weeks);
    if (counts.size() < 3) counts = counts_at(place, days);
    const std::optional<double> usual = analytics::unusual_volume(count, counts);
    if (!usual) continue;
    alerts.push_back(live::Happening::alert(
        period.end, camera, "volume",
        std::format("{:.0f} {} in {:.0f} minutes, where about {:.0f} is usual", count,
                    place.empty() ? "passed" : "at " + place, (period.end - period.start) / 1min, *usual)));
    alerts.back().details["place"] = place;
  }
  return alerts;
}

}  // namespace saccade::server
