#include "saccade/adapt/movers.h"

#include <cmath>

namespace saccade::adapt {
namespace {

constexpr Seconds kBaseline = 0.18s;

Mover measure(const tracking::Sighting& before, const tracking::Sighting& now) {
  const double span = (now.at.time - before.at.time).count();
  const double across = std::log(now.box.width() / before.box.width());
  const double down = std::log(now.box.height() / before.box.height());
  Mover mover{now.box, now.label, (now.box.centre() - before.box.centre()) / span, (across + down) / span,
              (across - down) / span};
  for (size_t i = 0; now.pose && before.pose && i < now.pose->size(); ++i) {
    const Keypoint& from = (*before.pose)[i];
    const Keypoint& to = (*now.pose)[i];
    if (from.seen() && to.seen()) mover.points.push_back({to.place, (to.place - from.place) / span, now.box.scale()});
  }
  if (mover.points.empty()) mover.points.push_back({now.box.centre(), mover.velocity, now.box.scale()});
  return mover;
}

}  // namespace

std::vector<Mover> Movers::update(const tracking::TrackUpdate& update) {
  std::vector<Mover> movers;
  for (const tracking::Sighting& sighting : update.sightings) {
    std::deque<tracking::Sighting>& trail = recent_[sighting.track];
    trail.push_back(sighting);
    while (trail.size() > 2 && sighting.at.time - trail[1].at.time >= kBaseline) trail.pop_front();
    if (sighting.at.frame == update.at.frame && sighting.at.time > trail.front().at.time) {
      movers.push_back(measure(trail.front(), sighting));
    }
  }
  for (const tracking::TrackId id : update.ended) recent_.erase(id);
  return movers;
}

}  // namespace saccade::adapt
