#include "saccade/enhance/follower.h"

#include <utility>

namespace saccade::enhance {
namespace {

constexpr int kFramesToResume = 3;
constexpr size_t kMostUntold = 32;
constexpr int kMostMissed = 2;
constexpr float kMostDifference = 0.8F;
constexpr float kClearWire = 12;
constexpr float kStripWeight = 0.2F;

bool moves_as_one(const Trail& trail) {
  // Clips move too when the table does, but they stood still before.
  return trail.restless.value() > 0.6 && trail.lesser_step.value() >= 0.5 * trail.greater_step.value();
}

}  // namespace

bool Follower::has_wire(const Trail& trail) const {
  // A fainter ridge is the grain of the anatomy, and one nearly as dense as its ends is a vessel.
  const double faintest = std::max(trail.wire.strength < kClearWire ? 0.035 : 0.01, 0.55 * wire_height_.value());
  return trail.wire.strength >= 8.5F && trail.wire.unbroken && trail.wire.height > faintest &&
         trail.wire.height < 0.45F;
}

// When a marker is hidden or passes a clip, another spot may stand in for it. The wire is then out of place.
bool Follower::continues(const Match& match, Strip strip) const {
  if (!match.trail) return false;
  const Trail& trail = trails_[*match.trail];
  if (!trail.followed || !strict_) return true;
  const double drift = length(match.couple.axis() - trail.couple.axis());
  if (drift < gauge_.diameter / 2) return true;
  if (match.turned) strip.turn();
  if (!trail.wire.is_missing_from(strip)) return true;
  // Or it has flexed.
  const Wire flexed = Wire::in(strip);
  return !is_pinned(trail.couple, match.couple, gauge_) && flexed.unbroken &&
         flexed.strength > 0.75 * trail.single_wire.value();
}

bool Follower::keeps_markers(std::span<const Match> matches, std::span<const Strip> strips) const {
  for (size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].trail && trails_[*matches[i].trail].followed) return continues(matches[i], strips[i]);
  }
  return false;
}

void Follower::extend(Trail& trail, const Frame& frame, const Match& match, Strip strip) const {
  const Couple& couple = match.couple;
  const auto [lesser, greater] = steps_between(trail.couple, couple);
  const bool repeated = match.difference < 0.002F && greater < 0.2;  // as when a video has more frames than the run
  if (trail.frames() > 0 && !repeated) {
    trail.step = (couple.middle() - trail.couple.middle()) / trail.missed;
    trail.lesser_step.add(lesser);
    trail.greater_step.add(greater);
    trail.restless.add(lesser > 0.4 ? 1 : 0);
  }
  trail.couple = couple;
  trail.look = match.look;
  trail.difference = match.difference;
  trail.missed = 0;
  trail.strength.add(couple.strength());
  trail.isolation.add(couple.isolation());
  trail.likeness.add(couple.likeness());
  if (match.turned) strip.turn();
  trail.strip.blend(strip, std::max(kStripWeight, 1.0F / trail.frames()));
  if (trail.untold.size() == kMostUntold) trail.untold.erase(trail.untold.begin());
  Sighting& seen = trail.untold.emplace_back(frame.index, frame.time, couple.first.centre, couple.second.centre);
  if (!looks_like_markers(trail)) return;
  seen.wire = Wire::in(strip).strength;
  trail.single_wire.add(seen.wire);
  if (trail.frames() > 1) trail.wire = Wire::in(trail.strip);
}

bool Follower::looks_like_markers(const Trail& trail) const {
  return trail.missed == 0 && (trail.followed || (trail.strength.value() >= (markers_ ? 5 : 6.5) &&
                                                  trail.isolation.value() >= 0.5 && trail.likeness.value() >= 0.55));
}

bool Follower::qualifies(const Trail& trail, int more) const {
  if (!looks_like_markers(trail)) return false;
  if (trail.followed) return !strict_ || trail.wire.strength >= 4;
  // For a few frames, two clips may line up with an artery. A faint wire has to last.
  const int needed = strict_ && trail.wire.strength < kClearWire ? 2 * kFramesToBeSure
                     : markers_                                  ? kFramesToResume
                                                                 : kFramesToBeSure;
  return trail.frames() + more >= needed && (!strict_ || (has_wire(trail) && moves_as_one(trail)));
}

void Follower::adopt(Trail& trail) {
  const bool turned = markers_ && dot(trail.couple.axis(), markers_->axis()) < 0;
  markers_ = trail.couple.facing(markers_.value_or(trail.couple));
  wire_height_.add(trail.wire.height);
  longest_step_ = std::max(0.99 * longest_step_, length(trail.step));
  // The trail may have begun on other spots, and jumped.
  const float least_wire = strict_ ? 0.8F * trail.untold.back().wire - 1.5F : 0;
  for (Sighting& seen : std::exchange(trail.untold, {})) {
    if (seen.wire < least_wire) continue;
    if (turned) std::swap(seen.first, seen.second);
    if (sightings_.empty() || seen.frame > sightings_.back().frame) sightings_.push_back(seen);
  }
  sightings_.back().integrated = trail.difference <= kMostDifference;
  for (Trail& other : trails_) other.followed = &other == &trail;
}

std::optional<Couple> Follower::follow(const Frame& frame, std::span<const Match> matches,
                                       std::span<const Strip> strips) {
  for (Trail& trail : trails_) ++trail.missed;
  for (size_t i = 0; i < matches.size(); ++i)
    extend(continues(matches[i], strips[i]) ? trails_[*matches[i].trail] : trails_.emplace_back(), frame, matches[i],
           strips[i]);
  std::erase_if(trails_, [](const Trail& trail) { return trail.missed > kMostMissed; });

  const auto merit = [&](const Trail& trail) {
    return std::tuple(has_wire(trail), moves_as_one(trail), trail.followed,
                      trail.strength.value() * trail.isolation.value());
  };
  Trail* best = nullptr;
  for (Trail& trail : trails_) {
    if (qualifies(trail, 0) && (best == nullptr || merit(trail) > merit(*best))) best = &trail;
    if (looks_like_markers(trail) && trail.frames() > 2 * kFramesToBeSure && has_wire(trail) != moves_as_one(trail))
      doubts_.near_miss = true;
  }
  if (best == nullptr) return std::nullopt;
  for (const Trail& trail : trails_) {
    if (strict_ && !markers_ && &trail != best && qualifies(trail, 0)) doubts_.rival_distance = trail.couple.distance();
  }
  doubts_.unchecked_frames += has_wire(*best) && moves_as_one(*best) ? 0 : 1;
  adopt(*best);
  return sightings_.back().integrated ? markers_ : std::nullopt;
}

bool Follower::expects_markers() const {
  const Box view = Box::of(frame_).grown(-gauge_.ring());
  return std::ranges::any_of(trails_, [&](const Trail& trail) {
    return qualifies(trail, 1) && view.contains(trail.couple.first.centre + trail.step) &&
           view.contains(trail.couple.second.centre + trail.step);
  });
}

std::optional<Region> Follower::region() const {
  constexpr int kGrain = 16;
  const auto trail = std::ranges::find(trails_, true, &Trail::followed);
  if (trail == trails_.end() || !qualifies(*trail, 0) || !expects_markers()) return std::nullopt;
  const Couple& couple = trail->couple;
  const double margin =
      2 * gauge_.ring() + std::max({12 * gauge_.millimetre, 1.5 * longest_step_, couple.distance() / 3});
  const auto side = [&](double span, int most) {
    return std::min(kGrain * static_cast<int>((std::abs(span) + 2 * margin) / kGrain + 1), most);
  };
  const Size size{side(couple.axis().x, frame_.width), side(couple.axis().y, frame_.height)};
  const Point centre = couple.middle() + trail->step / 2;
  return Region{std::clamp(static_cast<int>(centre.x) - size.width / 2, 0, frame_.width - size.width),
                std::clamp(static_cast<int>(centre.y) - size.height / 2, 0, frame_.height - size.height), size};
}

}  // namespace saccade::enhance
