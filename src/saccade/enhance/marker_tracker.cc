#include "saccade/enhance/marker_tracker.h"

#include <utility>

namespace saccade::enhance {
namespace {

constexpr size_t kMostPending = 32;  // bounds the memory of a track that is never confirmed

}  // namespace

bool MarkerTracker::moves_as_one(const PairTrack& track) const {
  return track.moving_share.value() > options_.min_moving_share &&
         track.lesser_step.value() >= options_.min_step_likeness * track.greater_step.value();
}

bool MarkerTracker::has_wire(const PairTrack& track) const {
  const Wire& wire = track.wire;
  const bool faint = wire.strength < options_.clear_wire_strength;
  const double lowest = std::max(faint ? options_.min_faint_wire_height : options_.min_clear_wire_height,
                                 options_.min_known_height_share * wire_height_.value());
  return wire.strength >= options_.min_wire_strength && wire.unbroken && wire.height > lowest &&
         wire.height < options_.max_wire_height;
}

// When a marker is hidden or passes a clip, another blob may stand in for it. The wire is then out of place.
bool MarkerTracker::continues(const Match& match, WireMap wire_map) const {
  if (!match.track) return false;
  const PairTrack& track = tracks_[*match.track];
  if (!track.confirmed || !strict_) return true;
  const double drift = length(match.pair.axis() - track.pair.axis());
  if (drift < geometry_.diameter / 2) return true;
  if (match.turned) wire_map.turn();
  if (!track.wire.is_missing_from(wire_map)) return true;
  // Or it has flexed.
  const Wire flexed = Wire::in(wire_map, wire_options_);
  return !is_pinned(track.pair, match.pair, geometry_, pair_options_) && flexed.unbroken &&
         flexed.strength > options_.min_flexed_strength_share * track.single_wire.value();
}

bool MarkerTracker::keeps_markers(std::span<const Match> matches, std::span<const WireMap> wire_maps) const {
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].track && tracks_[*matches[i].track].confirmed) return continues(matches[i], wire_maps[i]);
  }
  return false;
}

void MarkerTracker::extend(PairTrack& track, const Frame& frame, const Match& match, WireMap wire_map) const {
  const MarkerPair& pair = match.pair;
  const auto [lesser, greater] = steps_between(track.pair, pair);
  const bool repeated = match.difference < options_.max_repeat_difference && greater < options_.max_repeat_step;
  if (track.frames() > 0 && !repeated) {
    track.step = (pair.middle() - track.pair.middle()) / track.missed;
    track.lesser_step.add(lesser);
    track.greater_step.add(greater);
    track.moving_share.add(lesser > options_.min_step ? 1 : 0);
  }
  track.pair = pair;
  track.appearance = match.appearance;
  track.difference = match.difference;
  track.missed = 0;
  track.strength.add(pair.strength());
  track.isolation.add(pair.isolation());
  track.likeness.add(pair.likeness());
  if (match.turned) wire_map.turn();
  track.wire_map.blend(wire_map, std::max(options_.wire_map_weight, 1.0F / track.frames()));
  if (track.pending.size() == kMostPending) track.pending.erase(track.pending.begin());
  MarkerObservation& seen = track.pending.emplace_back(frame.index, frame.time, pair.first.centre, pair.second.centre);
  if (!looks_like_markers(track)) return;
  seen.wire = Wire::in(wire_map, wire_options_).strength;
  track.single_wire.add(seen.wire);
  if (track.frames() > 1) track.wire = Wire::in(track.wire_map, wire_options_);
}

bool MarkerTracker::looks_like_markers(const PairTrack& track) const {
  if (track.missed > 0) return false;
  const double min_strength = markers_ ? options_.min_resumed_strength : options_.min_strength;
  return track.confirmed ||
         (track.strength.value() >= min_strength && track.isolation.value() >= options_.min_isolation &&
          track.likeness.value() >= options_.min_area_likeness);
}

bool MarkerTracker::qualifies(const PairTrack& track, int more) const {
  if (!looks_like_markers(track)) return false;
  if (track.confirmed) return !strict_ || track.wire.strength >= options_.min_kept_wire_strength;
  int needed = markers_ ? options_.frames_to_resume : options_.frames_to_confirm;
  if (strict_ && track.wire.strength < options_.clear_wire_strength) needed = 2 * options_.frames_to_confirm;
  return track.frames() + more >= needed && (!strict_ || (has_wire(track) && moves_as_one(track)));
}

void MarkerTracker::adopt(PairTrack& track) {
  const bool turned = markers_ && dot(track.pair.axis(), markers_->axis()) < 0;
  markers_ = track.pair.facing(markers_.value_or(track.pair));
  wire_height_.add(track.wire.height);
  constexpr double kStepDecay = 0.99;  // so that one jolt widens the region for only some seconds
  longest_step_ = std::max(kStepDecay * longest_step_, length(track.step));
  // The track may have begun on other blobs, and jumped.
  const float least_wire =
      strict_ ? options_.min_earlier_strength_share * track.pending.back().wire - options_.earlier_strength_tolerance
              : 0;
  for (MarkerObservation& seen : std::exchange(track.pending, {})) {
    if (seen.wire < least_wire) continue;
    if (turned) std::swap(seen.first, seen.second);
    if (observations_.empty() || seen.frame > observations_.back().frame) observations_.push_back(seen);
  }
  observations_.back().integrated = track.difference <= options_.max_integrated_difference;
  for (PairTrack& other : tracks_) other.confirmed = &other == &track;
}

std::optional<MarkerPair> MarkerTracker::update(const Frame& frame, std::span<const Match> matches,
                                                std::span<const WireMap> wire_maps) {
  for (PairTrack& track : tracks_) ++track.missed;
  for (size_t i = 0; i < matches.size(); ++i)
    extend(continues(matches[i], wire_maps[i]) ? tracks_[*matches[i].track] : tracks_.emplace_back(), frame, matches[i],
           wire_maps[i]);
  std::erase_if(tracks_, [&](const PairTrack& track) { return track.missed > options_.max_missed_frames; });

  const auto merit = [&](const PairTrack& track) {
    return std::tuple(has_wire(track), moves_as_one(track), track.confirmed,
                      track.strength.value() * track.isolation.value());
  };
  PairTrack* best = nullptr;
  for (PairTrack& track : tracks_) {
    if (qualifies(track, 0) && (best == nullptr || merit(track) > merit(*best))) best = &track;
    if (looks_like_markers(track) && track.frames() > 2 * options_.frames_to_confirm &&
        has_wire(track) != moves_as_one(track))
      diagnostics_.near_miss = true;
  }
  if (best == nullptr) return std::nullopt;
  for (const PairTrack& track : tracks_) {
    if (strict_ && !markers_ && &track != best && qualifies(track, 0))
      diagnostics_.rival_distance = track.pair.distance();
  }
  diagnostics_.unchecked_frames += has_wire(*best) && moves_as_one(*best) ? 0 : 1;
  adopt(*best);
  return observations_.back().integrated ? markers_ : std::nullopt;
}

bool MarkerTracker::expects_markers() const {
  const Box view = Box::of(frame_).grown(-geometry_.ring());
  return std::ranges::any_of(tracks_, [&](const PairTrack& track) {
    return qualifies(track, 1) && view.contains(track.pair.first.centre + track.step) &&
           view.contains(track.pair.second.centre + track.step);
  });
}

std::optional<Region> MarkerTracker::region() const {
  constexpr int kGrain = 16;
  const auto track = std::ranges::find(tracks_, true, &PairTrack::confirmed);
  if (track == tracks_.end() || !qualifies(*track, 0) || !expects_markers()) return std::nullopt;
  const MarkerPair& pair = track->pair;
  const double margin = 2 * geometry_.ring() + std::max({options_.region_margin_mm * geometry_.millimetre,
                                                         options_.region_margin_steps * longest_step_,
                                                         options_.region_margin_share * pair.distance()});
  const auto side = [&](double span, int most) {
    return std::min(kGrain * static_cast<int>((std::abs(span) + 2 * margin) / kGrain + 1), most);
  };
  const Size size{side(pair.axis().x, frame_.width), side(pair.axis().y, frame_.height)};
  const Point centre = pair.middle() + track->step / 2;
  return Region{std::clamp(static_cast<int>(centre.x) - size.width / 2, 0, frame_.width - size.width),
                std::clamp(static_cast<int>(centre.y) - size.height / 2, 0, frame_.height - size.height), size};
}

}  // namespace saccade::enhance
