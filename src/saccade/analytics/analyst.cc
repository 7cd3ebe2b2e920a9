#include "saccade/analytics/analyst.h"

#include <algorithm>
#include <utility>

namespace saccade::analytics {

using Kind = Event::Kind;

Analyst::Analyst(Site site, Size frame) : site_(std::move(site)), frame_(frame) {
  for (const Zone& zone : site_.zones) outlines_.push_back(in_pixels(zone.corners, frame));
  if (site_.ground) ground_.emplace(*site_.ground, frame);
}

std::vector<Event> Analyst::update(const tracking::TrackUpdate& update) {
  for (const tracking::Sighting& sighting : update.sightings) see(follower_for(sighting), sighting);
  for (auto& [id, follower] : followers_) {
    if (!follower.missed_at && !update.after_cut && follower.latest.at.time < update.at.time)
      follower.missed_at = update.at.time;
    // Reporting fixes the label, which is best left until the object is at a gate or has been watched a while.
    const bool watched = site_.gates() == 0 && update.at.time - follower.unreported_start.value_or(0s) >= 2s;
    if (follower.label || watched) report_start(follower);
  }
  for (const tracking::TrackId id : update.ended) {
    end(followers_.at(id), update.at.time);
    followers_.erase(id);
  }
  constexpr size_t kRememberedFrames = 1024;  // more than a track's backlog at any rate
  frame_times_.push_back(update.at.time);
  if (frame_times_.size() > kRememberedFrames) frame_times_.pop_front();
  return std::exchange(events_, {});
}

Analyst::Follower& Analyst::follower_for(const tracking::Sighting& sighting) {
  if (const auto known = followers_.find(sighting.track); known != followers_.end()) return known->second;
  const auto birth = std::ranges::lower_bound(frame_times_, sighting.at.time);
  Follower follower{Path(frame_, birth == frame_times_.begin() ? std::nullopt : std::optional(*std::prev(birth)))};
  for (const Line& line : site_.lines) follower.lines.emplace_back(line.from.in(frame_), line.to.in(frame_));
  for (const Polygon& outline : outlines_) follower.zones.emplace_back(outline);
  return followers_.emplace(sighting.track, std::move(follower)).first->second;
}

void Analyst::see(Follower& follower, const tracking::Sighting& sighting) {
  follower.latest = sighting;
  follower.missed_at.reset();
  const bool was_moving = follower.path.moving();
  const std::vector<Footstep> steps = follower.path.add(sighting);
  if (follower.path.moving() && !was_moving) follower.unreported_start = sighting.at.time;
  for (const Footstep& step : steps) walk(follower, step);

  // Zones hold standing objects too. A foot cut off by the frame's edge is still in a zone that reaches the edge.
  Footstep standing = footstep_of(sighting);
  standing.place.y = std::min(standing.place.y, frame_.height - 1e-3);
  for (size_t zone = 0; zone < follower.zones.size(); ++zone) {
    for (const ZoneGate::Change& change : follower.zones[zone].step(standing)) emit(follower, zone, change);
  }
  if (const auto place = ground_ ? ground_->locate(sighting.box) : std::nullopt)
    follower.speed.add(sighting.at.time, *place);
}

void Analyst::walk(Follower& follower, const Footstep& step) {
  for (size_t line = 0; line < follower.lines.size(); ++line) {
    if (const auto crossing = follower.lines[line].step(step)) emit(follower, line, *crossing);
  }
}

void Analyst::report_start(Follower& follower) {
  if (const auto time = std::exchange(follower.unreported_start, std::nullopt))
    emit(follower, {.kind = Kind::kObject, .time = *time});
}

void Analyst::end(Follower& follower, Seconds now) {
  report_start(follower);
  if (const auto exit = follower.missed_at ? follower.path.exit(*follower.missed_at, now) : std::nullopt)
    walk(follower, *exit);
  for (size_t line = 0; line < follower.lines.size(); ++line) {
    if (const auto crossing = follower.lines[line].finish()) emit(follower, line, *crossing);
  }
  for (size_t zone = 0; zone < follower.zones.size(); ++zone) {
    if (const auto change = follower.zones[zone].finish()) emit(follower, zone, *change);
  }
  if (!follower.path.moving()) return;

  if (const auto speed = follower.speed.read()) {
    const bool speeding = site_.speed_limit_kmh && speed->kmh > *site_.speed_limit_kmh;
    emit(follower, {.kind = Kind::kSpeed, .time = speed->time, .speed_kmh = speed->kmh, .speeding = speeding});
  }
  if (site_.gates() < 2 || !follower.first_gate) return;
  const Event& first = *follower.first_gate;
  const Event& last = *follower.last_gate;
  const bool u_turn = first.kind == Kind::kCrossing ? first.forward != last.forward : first.time < last.time;
  if (first.gate != last.gate || u_turn) {
    emit(follower, {.kind = Kind::kMovement, .time = first.time, .gate = first.gate, .exit_gate = last.gate});
  }
}

void Analyst::emit(Follower& follower, Event event) {
  event.track = follower.latest.track;
  follower.label = event.label = follower.label.value_or(follower.latest.label);
  events_.push_back(event);
  if (!event.is_arrival()) return;
  if (!follower.first_gate || event.time < follower.first_gate->time) follower.first_gate = event;
  if (!follower.last_gate || event.time >= follower.last_gate->time) follower.last_gate = event;
}

void Analyst::emit(Follower& follower, size_t line, const LineGate::Crossing& crossing) {
  emit(follower, {.kind = Kind::kCrossing, .time = crossing.time, .gate = line, .forward = crossing.forward});
}

void Analyst::emit(Follower& follower, size_t zone, const ZoneGate::Change& change) {
  emit(follower, {.kind = change.dwell ? Kind::kLeave : Kind::kEnter,
                  .time = change.time,
                  .gate = site_.lines.size() + zone,
                  .dwell = change.dwell.value_or(0s)});
}

}  // namespace saccade::analytics
