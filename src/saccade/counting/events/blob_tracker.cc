#include "saccade/counting/events/blob_tracker.h"

#include <algorithm>

namespace saccade::events {
namespace {

constexpr Seconds kPatience = 5s;  // for an object's own crossing to become certain
constexpr Seconds kObjectMemory = 120s;
constexpr double kCompanionNesting = 0.25;

}  // namespace

BlobTracker::BlobTracker(const Site& site, Size frame)
    : tracker_(frame, 0.5), event_detector_({site.lines, site.zones}, frame) {}

std::vector<Event> BlobTracker::update(std::span<const Detection> blobs, const tracking::TrackUpdate& objects,
                                       std::span<const Event> events, bool analysed) {
  if (analysed) analysed_frames_[objects.at.frame].time = objects.at.time;
  for (const tracking::Observation& observation : objects.observations) {
    analysed_frames_.try_emplace(observation.at.frame, observation.at.time)
        .first->second.objects.push_back(observation);
    objects_[observation.track].seen = objects.at.time;
  }
  note_objects(events);
  follow(tracker_.update(objects.at, blobs));
  while (!analysed_frames_.empty() && objects.at.time - analysed_frames_.begin()->second.time > kPatience)
    analysed_frames_.erase(analysed_frames_.begin());
  std::erase_if(objects_, [&](const auto& entry) { return objects.at.time - entry.second.seen > kObjectMemory; });
  return judge(objects.at.time - kPatience);
}

std::vector<Event> BlobTracker::finish(std::span<const Event> events) {
  note_objects(events);
  follow(tracker_.finish());
  return judge(Seconds::max());
}

void BlobTracker::note_objects(std::span<const Event> events) {
  for (const Event& event : events) {
    if (event.is_arrival()) objects_[event.track].gates.insert(event.gate);
  }
}

void BlobTracker::follow(const tracking::TrackUpdate& blobs) {
  for (const tracking::Observation& observation : blobs.observations) {
    Blob& blob = blobs_[observation.track];
    if (blob.observations++ == 0) blob.first_box = observation.box;
    const double scale = (blob.first_box.scale() + observation.box.scale()) / 2;
    blob.travel = std::max(blob.travel, length(observation.box.centre() - blob.first_box.centre()) / scale);
    const auto frame = analysed_frames_.find(observation.at.frame);
    if (frame == analysed_frames_.end()) continue;
    bool part = false;
    for (const tracking::Observation& object : frame->second.objects) {
      if (nesting(observation.box, object.box) < kCompanionNesting) continue;
      blob.companions.insert(object.track);
      part = part || observation.box.area() < 0.5 * object.box.area();
    }
    ++blob.analysed;
    blob.as_a_part += part ? 1 : 0;
  }
  for (const Event& event : event_detector_.update(blobs)) blobs_[event.track].events.push_back(event);
  for (const tracking::TrackId id : blobs.ended) blobs_[id].ended = blobs.at.time;
}

std::vector<Event> BlobTracker::judge(Seconds ended_before) {
  std::vector<Event> missed;
  std::erase_if(blobs_, [&](const auto& entry) {
    const Blob& blob = entry.second;
    if (!blob.ended || *blob.ended >= ended_before) return false;
    const bool credible = blob.observations >= 3 && blob.travel >= 1 && 2 * blob.as_a_part < std::max(blob.analysed, 1);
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

}  // namespace saccade::events
