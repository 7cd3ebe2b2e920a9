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
    if (auto then = volume(history, camera, {period.start - shift, period.end - shift}))
      found.push_back(std::move(*then));
  }
  return found;
}

}  // namespace

std::vector<live::Happening> check_volume(History& history, const std::string& camera, const analytics::Site& site,
                                          TimeSpan period) {
  std::vector<live::Happening> alerts;
  std::optional<ByPlace> now = volume(history, camera, period);
  if (!now) return alerts;
  std::vector<ByPlace> days = earlier(history, camera, period, 7 * 24h);
  if (days.size() < 3) days = earlier(history, camera, period, 24h);
  for (size_t gate = 0; gate < std::max<size_t>(site.gates(), 1); ++gate) {
    const std::string place = site.gates() > 0 ? site.gate_name(gate) : "";
    const double count = (*now)[place];
    std::vector<double> counts;
    std::ranges::transform(days, std::back_inserter(counts), [&](ByPlace& day) { return day[place]; });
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
