#include "saccade/angio/follower.h"

namespace saccade::angio {
namespace {

constexpr int kFramesToResume = 2;
constexpr size_t kMostUntold = 16;
constexpr int kMostMissed = 2;
constexpr float kMostDifference = 0.6F;

}  // namespace

void Follower::extend_trails(const Frame& frame, std::span<const Match> matches, std::span<const Wire> wires) {
  for (Trail& trail : trails_) ++trail.missed;
  for (size_t i = 0; i < matches.size(); ++i) {
    const Couple& couple = matches[i].couple;
    Trail& trail = matches[i].trail ? trails_[*matches[i].trail] : trails_.emplace_back();
    if (matches[i].trail) trail.step = (couple.middle() - trail.couple.middle()) / trail.missed;
    trail.couple = couple;
    trail.look = matches[i].look;
    trail.missed = 0;
    trail.strength.add(couple.strength());
    trail.isolation.add(couple.isolation());
    trail.wire.add(wires[i].strength);
    trail.wire_height.add(wires[i].height);
    if (trail.untold.size() == kMostUntold) trail.untold.erase(trail.untold.begin());
    trail.untold.push_back({frame.index, frame.time, couple.first.centre, couple.second.centre});
  }
}

bool Follower::looks_like_markers(const Trail& trail, int more) const {
  if (trail.missed > 0) return false;
  if (trail.followed) return true;
  if (!markers_)
    return trail.frames() + more >= kFramesToBeSure && trail.strength.value() >= 7 && trail.isolation.value() >= 0.55;
  // Another balloon, of another length or lie, would smear the picture.
  const double stretch = trail.couple.distance() / markers_->distance();
  const double cosine =
      std::abs(dot(trail.couple.axis(), markers_->axis())) / trail.couple.distance() / markers_->distance();
  return trail.frames() + more >= kFramesToResume && stretch > 0.8 && stretch < 1.25 && cosine > 0.8 &&
         trail.strength.value() >= 6 && trail.isolation.value() >= 0.45;
}

bool Follower::has_wire(const Trail& trail) const {
  // A ridge nearly as dense as its ends is a vessel.
  return !needs_wire_ ||
         (trail.followed ? trail.wire.value() >= 3 : trail.wire.value() >= 4 && trail.wire_height.value() < 0.4);
}

std::optional<Couple> Follower::follow(const Frame& frame, std::span<const Match> matches,
                                       std::span<const Wire> wires) {
  extend_trails(frame, matches, wires);
  const auto merit = [&](const Trail& trail) {
    return std::pair(trail.followed, trail.strength.value() * (needs_wire_ ? trail.wire.value() : 1));
  };
  Trail* best = nullptr;
  for (Trail& trail : trails_) {
    if (!looks_like_markers(trail, 0)) continue;
    if (!has_wire(trail)) {
      saw_wireless_ = saw_wireless_ || (trail.frames() > 2 * kFramesToBeSure && length(trail.step) > 1);
    } else if (best == nullptr || merit(trail) > merit(*best)) {
      best = &trail;
    }
  }
  std::optional<Couple> registered;
  if (best != nullptr) {
    const bool turned = markers_ && dot(best->couple.axis(), markers_->axis()) < 0;
    markers_ = best->couple.facing(markers_.value_or(best->couple));
    longest_step_ = std::max(0.99 * longest_step_, length(best->step));
    for (Sighting& seen : std::exchange(best->untold, {})) {
      if (turned) std::swap(seen.first, seen.second);
      if (sightings_.empty() || seen.frame > sightings_.back().frame) sightings_.push_back(seen);
    }
    const auto match = std::ranges::find(matches, std::optional<size_t>(best - trails_.data()), &Match::trail);
    sightings_.back().integrated = match->difference <= kMostDifference;
    if (sightings_.back().integrated) registered = markers_;
    for (Trail& trail : trails_) trail.followed = &trail == best;
  }
  std::erase_if(trails_, [](const Trail& trail) { return trail.missed > kMostMissed; });
  return registered;
}

bool Follower::expects_markers() const {
  return std::ranges::any_of(trails_,
                             [&](const Trail& trail) { return looks_like_markers(trail, 1) && has_wire(trail); });
}

std::optional<Region> Follower::region(Size frame) const {
  constexpr int kGrain = 16;
  const auto trail = std::ranges::find(trails_, true, &Trail::followed);
  if (trail == trails_.end() || trail->missed > 0 || !has_wire(*trail)) return std::nullopt;
  const Couple& couple = trail->couple;
  const double margin =
      2 * gauge_.ring() + std::max({10 * gauge_.millimetre, 1.5 * longest_step_, couple.distance() / 3});
  const auto side = [&](double span, int most) {
    return std::min(kGrain * static_cast<int>((std::abs(span) + 2 * margin) / kGrain + 1), most);
  };
  const Size size{side(couple.axis().x, frame.width), side(couple.axis().y, frame.height)};
  const Point centre = couple.middle() + trail->step / 2;
  return Region{std::clamp(static_cast<int>(centre.x) - size.width / 2, 0, frame.width - size.width),
                std::clamp(static_cast<int>(centre.y) - size.height / 2, 0, frame.height - size.height), size};
}

}  // namespace saccade::angio
