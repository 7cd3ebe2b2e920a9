#include "saccade/analytics/lookout.h"

#include <algorithm>

namespace saccade::analytics {
namespace {

constexpr Seconds kPatience = 5s;  // for an object's own crossing to become certain
constexpr Seconds kObjectMemory = 120s;
constexpr double kCompanionNesting = 0.25;

}  // namespace

Lookout::Lookout(const Site& site, Size frame) : tracker_(frame, 0.5), analyst_({site.lines, site.zones}, frame) {}

std::vector<Event> Lookout::update(std::span<const Detection> blobs, const tracking::TrackUpdate& objects,
                                   std::span<const Event> events) {
  for (const tracking::Sighting& sighting : objects.sightings) {
    recent_objects_.emplace(sighting.at.frame, sighting);
    objects_[sighting.track].seen = objects.at.time;
  }
  note_objects(events);
  follow(tracker_.update(objects.at, blobs));
  while (!recent_objects_.empty() && objects.at.time - recent_objects_.begin()->second.at.time > kPatience) {
    recent_objects_.erase(recent_objects_.begin());
  }
  std::erase_if(objects_, [&](const auto& entry) { return objects.at.time - entry.second.seen > kObjectMemory; });
  return judge(objects.at.time - kPatience);
}

std::vector<Event> Lookout::finish(std::span<const Event> events) {
  note_objects(events);
  follow(tracker_.finish());
  return judge(Seconds::max());
}

void Lookout::note_objects(std::span<const Event> events) {
  for (const Event& event : events) {
    if (event.is_arrival()) objects_[event.track].gates.insert(event.gate);
  }
}

void Lookout::follow(const tracking::TrackUpdate& blobs) {
  for (const tracking::Sighting& sighting : blobs.sightings) {
    Blob& blob = blobs_[sighting.track];
    if (blob.sightings++ == 0) blob.first_box = sighting.box;
    const double scale = (blob.first_box.scale() + sighting.box.scale()) / 2;
    blob.travel = std::max(blob.travel, length(sighting.box.centre() - blob.first_box.centre()) / scale);
    bool part = false;
    for (auto [entry, end] = recent_objects_.equal_range(sighting.at.frame); entry != end; ++entry) {
      const Box& object = entry->second.box;
      if (nesting(sighting.box, object) < kCompanionNesting) continue;
      blob.companions.insert(entry->second.track);
      part = part || sighting.box.area() < 0.5 * object.area();
    }
    blob.as_a_part += part ? 1 : 0;
  }
  for (const Event& event : analyst_.update(blobs)) blobs_[event.track].events.push_back(event);
  for (const tracking::TrackId id : blobs.ended) blobs_[id].ended = blobs.at.time;
}

std::vector<Event> Lookout::judge(Seconds ended_before) {
  std::vector<Event> missed;
  std::erase_if(blobs_, [&](const auto& entry) {
    const Blob& blob = entry.second;
    if (!blob.ended || *blob.ended >= ended_before) return false;
    const bool credible = blob.sightings >= 3 && blob.travel >= 1 && 2 * blob.as_a_part < blob.sightings;
    for (Event event : blob.events) {
      const auto accounts_for_it = [&](tracking::TrackId id) {
        const auto passed = [&](size_t gate) { return objects_.contains(id) && objects_.at(id).gates.contains(gate); };
        return event.kind == Event::Kind::kObject ||
               (passed(event.gate) && (event.kind != Event::Kind::kMovement || passed(event.exit_gate)));
      };
      if (!credible || std::ranges::any_of(blob.companions, accounts_for_it)) continue;
      event.label = kUnknownLabel;
      event.track = 0;
      missed.push_back(event);
    }
    return true;
  });
  return missed;
}

}  // namespace saccade::analytics
