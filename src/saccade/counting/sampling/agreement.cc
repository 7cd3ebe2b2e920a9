#include "saccade/counting/sampling/agreement.h"

#include <algorithm>
#include <map>

#include "saccade/counting/tracking/trails.h"

namespace saccade::sampling {
namespace {

using tracking::Observation;
using tracking::TrackUpdate;

/// Every frame that was looked at, with its observations, however late they were reported.
std::map<int64_t, std::vector<Observation>> by_frame(std::span<const TrackUpdate> updates) {
  std::map<int64_t, std::vector<Observation>> frames;
  for (const TrackUpdate& update : updates) {
    frames.try_emplace(update.at.frame);
    for (const Observation& observation : update.observations) frames[observation.at.frame].push_back(observation);
  }
  return frames;
}

}  // namespace

std::vector<Mark> mark_poses(std::span<const TrackUpdate> reference, std::span<const TrackUpdate> estimate) {
  tracking::Trails trails;
  for (const TrackUpdate& update : estimate) trails.add(update);
  std::vector<Mark> marks;
  for (const auto& [frame, people] : by_frame(reference)) {
    const std::vector<Observation> guesses = trails.in_frame(frame);
    for (const Observation& person : people) {
      double best = 0;
      for (const Observation& guess : guesses) {
        if (overlap(person.box, guess.box) > 0)
          best = std::max(best, keypoint_similarity(*person.pose, person.box, *guess.pose));
      }
      marks.push_back({person.at.time, best, 1});
    }
  }
  return marks;
}

std::vector<Mark> mark_tracks(std::span<const TrackUpdate> reference, std::span<const TrackUpdate> estimate) {
  constexpr double kSameObject = 0.4;  // overlap
  constexpr double kRealMove = 0.4;    // in its sizes
  constexpr double kMostOfTheWay = 0.6;
  struct Object {
    Observation first, last;
    int chances = 0;
    std::map<tracking::TrackId, int> followers;
  };
  std::map<tracking::TrackId, Object> objects;
  const auto guesses = by_frame(estimate);
  for (const auto& [frame, observations] : by_frame(reference)) {
    const auto looked = guesses.find(frame);
    for (const Observation& observation : observations) {
      Object& object = objects.try_emplace(observation.track, Object{observation}).first->second;
      object.last = observation;
      if (looked == guesses.end()) continue;
      ++object.chances;
      for (const Observation& guess : looked->second) {
        if (overlap(observation.box, guess.box) > kSameObject) ++object.followers[guess.track];
      }
    }
  }
  std::vector<Mark> marks;
  for (const auto& [id, object] : objects) {
    if (length(object.last.box.centre() - object.first.box.centre()) < kRealMove * object.first.box.scale()) continue;
    const bool followed = std::ranges::any_of(object.followers, [&](const auto& entry) {
      return entry.second >= std::max(2.0, kMostOfTheWay * object.chances);
    });
    marks.push_back({object.first.at.time, followed ? 1.0 : 0.0, 1});
  }
  return marks;
}

Mark sum(std::span<const Mark> marks) {
  Mark total{marks.empty() ? 0s : marks.front().time};
  for (const Mark& mark : marks) {
    total.earned += mark.earned;
    total.possible += mark.possible;
  }
  return total;
}

}  // namespace saccade::sampling
