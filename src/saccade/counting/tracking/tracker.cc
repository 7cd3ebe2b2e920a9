#include "saccade/counting/tracking/tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "saccade/counting/tracking/assignment.h"
#include "saccade/counting/tracking/box_index.h"
#include "saccade/counting/tracking/rejoining.h"

namespace saccade::tracking {
namespace {

// Matching, in natural logarithms of likelihood.
constexpr double kMatchReward = 6.7;
constexpr double kAgainstFlowPenalty = 1.5;
constexpr double kUnconfirmedPenalty = 0.75;
constexpr double kLostPenalty = 1;
constexpr double kWeakPenalty = 4.5;
constexpr double kLookPenalty = 24;  // per unit of colour difference
constexpr double kLookNoise = 0.02;
constexpr double kOtherFamilyPenalty = 4;

// Doubt.
constexpr double kCloseSecond = 1.5;  // in the same units
constexpr double kLongLeap = 2;       // in box sizes; for a track with no speed yet, half that

// Birth.
constexpr double kUnknownPace = 5;  // how fast a new object may be, in its own sizes a second
// After a shorter step any usual motion would seem to fit, and a wrong one would be kept and then taught to others.
constexpr Seconds kShortStep = 0.06s;
constexpr Seconds kSettledAge = 0.25s;  // before which its motion is mostly a guess
constexpr double kWeakestStart = 0.4;   // of the confidence

constexpr double kPartNesting = 0.6;      // a track this far inside another may be a part of it
constexpr double kTwinNesting = 0.15;     // as may one that touches another
constexpr double kTwinDifference = 0.07;  // and has its colour
constexpr int kDeepestDoubt = -3;
constexpr Seconds kLongestBacklog = 2s;

// Death.
constexpr Seconds kUnconfirmedMemory = 0.25s;
constexpr Seconds kMovingMemory = 2s;
constexpr Seconds kLostMemory = 2.5s;  // for a new track to prove to be its sequel
constexpr Seconds kHiddenMemory = 5s;  // as behind a bus
constexpr double kHiddenShare = 0.4;   // of its box, behind another
constexpr size_t kMostRejoinable = 256;
constexpr Seconds kParkedAfter = 3s;
constexpr Seconds kParkedMemory = 60s;
constexpr double kWidestSearch = 1.2;  // in box sizes

/// How many of `count` boxes one box is compared with. Up to 64 that is all; in a crowd it is only the nearest, so that
/// time grows with the boxes and not with their pairs.
size_t most_neighbours(size_t count) {
  constexpr size_t kMostPairs = size_t{64} * 64;
  constexpr size_t kFewestNeighbours = 16;
  return std::max(kFewestNeighbours, kMostPairs / std::max<size_t>(count, 1));
}

bool is_blob(const Detection& detection) { return detection.label == kUnknownLabel; }

std::vector<Detection> steadied(std::span<const Detection> seen, Point sway) {
  std::vector<Detection> detections(seen.begin(), seen.end());
  for (Detection& detection : detections) {
    detection.box = detection.box.moved(sway * -1);
    if (is_blob(detection)) std::tie(detection.score, detection.family) = std::pair(0, kAnyFamily);
  }
  return detections;
}

}  // namespace

bool Tracker::Track::parked() const { return seen - resting_since >= kParkedAfter; }

TrackUpdate Tracker::update(Moment at, std::span<const Detection> seen, const std::optional<Box>& view) {
  TrackUpdate result{.at = at, .after_cut = std::exchange(cut_, false)};
  if (result.after_cut) {
    result.ended = finish().ended;
    flow_ = FlowField(frame_);
  }
  // Tracks are kept where they would be if the camera did not sway.
  const std::vector<Detection> detections = steadied(seen, at.sway);
  view_ = view.value_or(Box::of(frame_)).moved(at.sway * -1);
  step_ = at.time - now_.time;
  now_ = at;
  for (Track& track : tracks_) {
    if (track.parked() && track.misses > 0) {
      track.filter.hold();
      track.velocity = {};
    } else {
      track.filter.predict(step_);
    }
    if (track.with_flow) track.with_flow->predict(step_);
    ++track.misses;
  }

  std::vector<bool> taken(detections.size());
  match(detections, true, taken);
  match(detections, false, taken);
  start_tracks(detections, taken);
  weigh_misses();
  confirm_tracks();

  for (Track& track : tracks_) {
    if (track.id == 0) continue;
    const int label = track.vote.label();
    for (const auto& [moment, detection] : track.unreported) {
      result.observations.push_back(
          {track.id, moment, detection.box.moved(moment.sway), detection.score, label, detection.pose});
    }
    track.unreported.clear();
    if (is_over(track)) result.ended.push_back(track.id);
  }
  std::erase_if(tracks_, [&](const Track& track) { return is_over(track); });
  return result;
}

TrackUpdate Tracker::finish() {
  TrackUpdate result{now_};
  for (const Track& track : tracks_) {
    if (track.id != 0) result.ended.push_back(track.id);
  }
  tracks_.clear();
  return result;
}

MotionFilter::Measurement Tracker::measure(const Detection& detection) const {
  const Box& box = detection.box;
  if (detection.pose) return {box, true, true};  // limbs change its outline as much as the frame's edge does
  const Box inner = view_.grown(-0.01 * frame_.shorter());
  return {box, box.left < inner.left || box.right > inner.right, box.top < inner.top || box.bottom > inner.bottom};
}

bool Tracker::may_match(const Track& track, const Detection& detection) const {
  return one_box_each_ || is_blob(detection) || track.family == kAnyFamily || detection.family == track.family;
}

std::vector<Box> Tracker::in_doubt(Moment at, std::span<const Detection> seen) const {
  constexpr size_t kMostPairs = 10'000;  // in a crowd some track always is in doubt
  std::vector<Box> boxes;
  if (cut_ || tracks_.size() * seen.size() > kMostPairs) return boxes;
  const std::vector<Detection> detections = steadied(seen, at.sway);
  for (const Track& known : tracks_) {
    if (known.misses > 0 || known.parked() || known.latest.score < confidence_) continue;
    Track track{.filter = known.filter,
                .with_flow = known.with_flow,
                .appearance = known.appearance,
                .family = known.family,
                .id = known.id};
    track.filter.predict(at.time - now_.time);
    if (track.with_flow) track.with_flow->predict(at.time - now_.time);
    double best = 0, second = 0, leap = 0;
    for (const Detection& detection : detections) {
      const double gain = may_match(track, detection) ? judge(track, detection).gain : 0;
      if (gain > best) leap = length(detection.box.centre() - known.latest.box.centre()) / known.latest.box.scale();
      second = std::max(second, std::min(gain, best));
      best = std::max(best, gain);
    }
    const bool lost = best == 0 && coverage(track.filter.box(), view_) > 0.5;
    if (lost || (second > 0 && best - second < kCloseSecond) || leap > (known.id != 0 ? kLongLeap : kLongLeap / 2))
      boxes.push_back(hull(known.latest.box, track.filter.box()));
  }
  return boxes;
}

// The gain is the log of how much likelier the detection is to be this track than something new.
Tracker::Candidate Tracker::judge(const Track& track, const Detection& detection) const {
  const MotionFilter::Measurement seen = measure(detection);
  Candidate best{track.filter.log_likelihood(seen)};
  if (track.with_flow) {
    best.gain -= kAgainstFlowPenalty;
    if (const double gain = track.with_flow->log_likelihood(seen); gain > best.gain) best = {gain, true};
  }
  best.gain +=
      kMatchReward -
      kLookPenalty * std::max(difference(track.appearance, detection.appearance).value_or(0) - kLookNoise, 0.0);
  if (detection.family != track.family && !is_blob(detection)) best.gain -= kOtherFamilyPenalty;
  if (track.id == 0) best.gain -= kUnconfirmedPenalty;
  if (track.misses > 1) best.gain -= kLostPenalty;
  if (detection.score < confidence_) best.gain -= kWeakPenalty;
  return best;
}

void Tracker::match(std::span<const Detection> detections, bool strong, std::vector<bool>& taken) {
  std::vector<int> eligible;
  std::vector<Box> boxes;
  for (int d = 0; d < std::ssize(detections); ++d) {
    if ((detections[d].score >= confidence_ && !is_blob(detections[d])) != strong) continue;
    eligible.push_back(d);
    boxes.push_back(detections[d].box);
  }
  if (eligible.empty()) return;
  BoxIndex index(std::move(boxes));
  for (int i = 0; i < std::ssize(eligible); ++i) index.enable(i);
  const size_t most = most_neighbours(eligible.size());

  std::vector<Pairing> options;
  for (int t = 0; t < std::ssize(tracks_); ++t) {
    const Track& track = tracks_[t];
    if (track.misses == 0 || track.lost) continue;
    const Box area = hull(track.filter.search_area(), track.with_flow.value_or(track.filter).search_area());
    const auto could_fit = [&](int i) {
      const Detection& detection = detections[eligible[i]];
      return may_match(track, detection) && area.contains(detection.box.centre());
    };
    std::vector<int> near = index.nearest(track.filter.box(), area, most, could_fit);
    if (track.with_flow) {
      std::ranges::copy(index.nearest(track.with_flow->box(), area, most, could_fit), std::back_inserter(near));
      std::ranges::sort(near);
      near.erase(std::ranges::unique(near).begin(), near.end());
    }
    for (const int i : near) {
      if (const double gain = judge(track, detections[eligible[i]]).gain; gain > 0)
        options.push_back({t, eligible[i], gain});
    }
  }
  for (const Pairing& pair : assign(options)) {
    Track& track = tracks_[pair.row];
    const Detection& detection = detections[pair.column];
    if (judge(track, detection).with_flow) track.filter = *track.with_flow;
    track.with_flow.reset();
    track.filter.correct(measure(detection));
    record(track, detection);
    taken[pair.column] = true;
    if (track.hits < 3 || now_.time - track.born < kSettledAge || track.parked()) continue;
    const Motion motion = track.filter.motion();
    if (track.evidence.has_moved())
      track.vote.add_usual(flow_.like(detection.box, motion.velocity), detection.box.scale());
    track.family = track.vote.family();
    if (!is_blob(detection)) flow_.learn(detection, motion);
  }
}

// Weak detections start tracks too. If one turns strong, its earlier path is then already known.
void Tracker::start_tracks(std::span<const Detection> detections, const std::vector<bool>& taken) {
  for (size_t d = 0; d < detections.size(); ++d) {
    const Detection& detection = detections[d];
    if (taken[d] || (detection.score < std::min(confidence_, kWeakestStart * confidence_) && !is_blob(detection)))
      continue;
    Track track{.filter = {detection.box, {.velocity_error = kUnknownPace * detection.box.scale()}}, .born = now_.time};
    if (const auto usual = step_ < kShortStep ? std::nullopt : flow_.expect(detection.box, detection.family))
      track.with_flow.emplace(detection.box, *usual);
    record(track, detection);
    tracks_.push_back(std::move(track));
  }
}

void Tracker::weigh_misses() {
  std::vector<Box> boxes;
  for (const Track& track : tracks_) {
    if (track.id != 0 && track.misses == 0) boxes.push_back(track.latest.box);
  }
  BoxIndex seen(boxes);
  for (int i = 0; i < std::ssize(boxes); ++i) seen.enable(i);
  for (Track& track : tracks_) {
    if (track.misses == 0) continue;
    const Box box = track.filter.box();
    const auto hides_it = [&](int other) { return coverage(box, boxes[other]) > kHiddenShare; };
    track.hidden = (track.id != 0 || (track.independence > 1 && track.evidence.is_promising())) &&
                   !seen.nearest(box, box, 1, hides_it).empty();
    if (!track.hidden) track.evidence.add_miss(step_);
    track.lost = is_lost(track);
  }
}

void Tracker::confirm_tracks() {
  const auto is_candidate = [](const Track& track) { return track.id == 0 && track.misses == 0; };
  if (std::ranges::none_of(tracks_, is_candidate)) return;
  missed_.clear();
  std::vector<Track*> owners;  // of the boxes: confirmed tracks, and those that may be confirmed now
  std::vector<Box> boxes;
  for (Track& track : tracks_) {
    if (track.misses > 0 && track.id != 0 && missed_.size() < kMostRejoinable) missed_.push_back(&track);
    if (track.misses > 0 && (track.id == 0 || track.parked() || track.lost)) continue;
    owners.push_back(&track);
    boxes.push_back(track.misses > 0 ? track.filter.box() : track.latest.box);
  }
  BoxIndex confirmed(std::move(boxes));
  for (int i = 0; i < std::ssize(owners); ++i) {
    if (owners[i]->id != 0) confirmed.enable(i);
  }
  for (int i = 0; i < std::ssize(owners); ++i) {
    Track& track = *owners[i];
    if (!is_candidate(track)) continue;
    const auto is_kin = [&](int other) {
      return owners[other]->id != 0 && (owners[other]->family == track.family || is_blob(track.latest));
    };
    std::vector<Track*> neighbours;
    for (const int other :
         confirmed.nearest(track.latest.box, track.latest.box, most_neighbours(owners.size()), is_kin))
      neighbours.push_back(owners[other]);
    if (Track* heir = consider_confirming(track, neighbours)) owners[i] = heir;  // which now has this box
    if (owners[i]->id != 0) confirmed.enable(i);
  }
}

// Detectors often give a vehicle a second box, on its cab or its rear half. So a new object that clings to a known
// object must first be seen apart from it. Until then it can only take over when the other is missed.
Tracker::Track* Tracker::consider_confirming(Track& track, std::span<Track* const> neighbours) {
  const Box& box = track.latest.box;
  bool clinging = false;
  bool part_of_seen = false;
  Track* heir_to = nullptr;
  for (Track* neighbour : neighbours) {
    Track& other = *neighbour;
    const bool missed = other.misses > 0;
    const Box other_box = missed ? other.filter.box() : other.latest.box;
    const double shared = nesting(box, other_box);
    const bool twin = !missed && shared > kTwinNesting &&
                      difference(track.appearance, other.appearance).value_or(1) < kTwinDifference;
    clinging = clinging || twin || shared > kPartNesting;
    if (shared <= kPartNesting) continue;
    const auto [smaller, larger] = std::minmax({box.scale(), other_box.scale()});
    part_of_seen = part_of_seen || !missed;
    if (missed && larger < 2.25 * smaller &&
        (heir_to == nullptr || overlap(box, other_box) > overlap(box, heir_to->filter.box())))
      heir_to = &other;
  }
  if (heir_to != nullptr && !part_of_seen && track.hits >= 2) {
    heir_to->filter = track.filter;
    record(*heir_to, track.latest);
    track.merged = true;
    return heir_to;
  }
  track.independence = clinging ? std::max(track.independence - 1, kDeepestDoubt) : track.independence + 1;
  // Detections a few frames apart share their errors, so more of them are needed.
  const int needed = track.seen - track.born >= 0.15s ? 2 : 4;
  if (track.family != kAnyFamily && track.evidence.is_enough(one_box_each_) && !clinging &&
      track.independence >= needed)
    identify(track);
  return nullptr;
}

void Tracker::record(Track& track, const Detection& detection) {
  ++track.hits;
  track.misses = 0;
  track.evidence.add_hit(detection, confidence_, step_);
  track.seen = now_.time;
  track.latest = detection;
  track.velocity = track.filter.motion().velocity;
  const MotionFilter::Measurement measured = measure(detection);
  track.vote.add(detection, !measured.width_cut && !measured.height_cut);
  track.family = track.vote.family();
  if (overlap(track.resting_place, detection.box) < 0.6) {
    track.resting_place = detection.box;
    track.resting_since = now_.time;
  }
  if (!track.appearance) track.appearance = detection.appearance;
  for (size_t i = 0; detection.appearance && i < detection.appearance->size(); ++i) {
    (*track.appearance)[i] = std::lerp((*track.appearance)[i], (*detection.appearance)[i], 0.3F);
  }
  track.unreported.emplace_back(now_, detection);
  while (track.unreported.size() > 2 && now_.time - track.unreported.front().first.time > kLongestBacklog) {
    track.unreported.pop_front();
  }
}

void Tracker::identify(Track& track) {
  const TrackEnd start{track.born, track.evidence.first_box(), track.velocity, track.appearance};
  // A person who first shows in the middle of the picture came from somewhere in it.
  const bool limbs = track.latest.pose && !measure({track.evidence.first_box()}).width_cut;
  Track* earlier = nullptr;
  double least = 1;
  for (Track* other : missed_) {
    if (other->id == 0 || other->misses == 0 || other->family != track.family) continue;
    const double cost =
        rejoining_cost({other->seen, other->latest.box, other->velocity, other->appearance}, start, limbs);
    if (cost < least) std::tie(earlier, least) = std::pair(other, cost);
  }
  if (earlier == nullptr) {
    track.id = ++last_id_;
    return;
  }
  track.id = std::exchange(earlier->id, 0);
  track.vote.add(earlier->vote);
  earlier->merged = true;
}

bool Tracker::is_lost(const Track& track) const {
  if (track.misses == 0 || (track.id == 0 && !track.hidden)) return false;
  if (track.evidence.is_spent() && !track.latest.pose) return true;
  if (track.parked()) return false;
  return now_.time - track.seen > kMovingMemory ||
         (track.misses > 1 && track.filter.spread() > kWidestSearch * track.filter.box().scale());
}

bool Tracker::is_over(const Track& track) const {
  if (track.misses == 0 || track.merged) return track.merged;
  const Seconds unseen = now_.time - track.seen;
  if (track.id == 0) return unseen > (track.hidden ? kLongestBacklog : kUnconfirmedMemory);
  if (track.parked()) return track.lost || unseen > kParkedMemory;
  return coverage(track.filter.box(), view_) < 0.2 ||
         unseen > (track.hidden || track.latest.pose ? kHiddenMemory : kLostMemory);
}

}  // namespace saccade::tracking
