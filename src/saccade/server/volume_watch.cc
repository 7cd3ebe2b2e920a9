#include "saccade/server/volume_watch.h"

#include "saccade/base/calendar.h"
#include "saccade/counting/events/volume.h"

namespace saccade::server {
namespace {

using ByPlace = std::map<live::Place, double>;

/// Only for the places that were watched nearly throughout.
ByPlace volume(History& history, const std::string& camera, TimeSpan period) {
  constexpr double kLeastWatched = 0.9;
  const std::vector<PlaceWatch> watches = history.places(camera, period);
  ByPlace counted, places;
  for (const auto& [key, count] : history.counts(camera, period)) counted[key.where()] += count;
  for (const PlaceWatch& watch : watches) {
    const double watched = watched_at(watches, watch.place) / (period.end - period.start);
    if (watched >= kLeastWatched) places[watch.place] = counted[watch.place] / std::min(watched, 1.0);
  }
  return places;
}

std::vector<ByPlace> earlier(History& history, const std::string& camera, TimeSpan period, Seconds step) {
  std::vector<ByPlace> found;
  for (int back = 1; back <= 7; ++back) {
    const Seconds shift = back * step + local_offset(period.start - back * step) - local_offset(period.start);
    found.push_back(volume(history, camera, {period.start - shift, period.end - shift}));
  }
  return found;
}

std::vector<double> counts_at(const live::Place& place, const std::vector<ByPlace>& periods) {
  std::vector<double> counts;
  for (const ByPlace& period : periods) {
    if (period.contains(place)) counts.push_back(period.at(place));
  }
  return counts;
}

}  // namespace

std::vector<live::CameraEvent> check_volume(History& history, const std::string& camera, const events::Site& site,
                                            TimeSpan period) {
  std::vector<live::CameraEvent> alerts;
  const ByPlace now = volume(history, camera, period);
  if (now.empty()) return alerts;
  const std::vector<ByPlace> weeks = earlier(history, camera, period, 7 * 24h);
  const std::vector<ByPlace> days = earlier(history, camera, period, 24h);
  for (const auto& [place, count] : now) {
    if (place.name.empty() && site.gates() > 0) continue;
    std::vector<double> counts = counts_at(place, weeks);
    if (counts.size() < 3) counts = counts_at(place, days);
    const std::optional<double> usual = events::unusual_volume(count, counts);
    if (!usual) continue;
    alerts.push_back(live::CameraEvent::alert(
        period.end, camera, "volume",
        std::format("{:.0f} {} in {:.0f} minutes, where about {:.0f} is usual", count,
                    place.name.empty() ? "passed" : "at " + place.name, (period.end - period.start) / 1min, *usual)));
    alerts.back().details["place"] = place.name;
  }
  return alerts;
}

}  // namespace saccade::server
