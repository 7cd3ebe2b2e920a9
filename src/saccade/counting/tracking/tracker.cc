#include "saccade/counting/tracking/tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "saccade/counting/tracking/assignment.h"
#include "saccade/counting/tracking/box_index.h"

namespace saccade::tracking {
namespace {

// Matching, in natural logarithms of likelihood.
constexpr double kMatchReward = 6.7;
constexpr double kAgainstFlowPenalty = 1.5;
constexpr double kUnconfirmedPenalty = 0.75;
constexpr double kLostPenalty = 1;
constexpr double kWeakPenalty = 4.5;
constexpr double kLookPenalty = 28;  // per unit of colour difference
constexpr double kLookNoise = 0.02;

// Birth.
constexpr double kUnknownPace = 5;     // how fast a new object may be, in its own sizes a second
constexpr double kWeakestStart = 0.4;  // of the confidence

constexpr double kPartNesting = 0.6;      // a track this far inside another may be a part of it
constexpr double kTwinNesting = 0.15;     // as may one that touches another
constexpr double kTwinDifference = 0.07;  // and has its colour
constexpr int kDeepestDoubt = -3;
constexpr Seconds kLongestBacklog = 2s;

// Death.
constexpr Seconds kUnconfirmedMemory = 0.25s;
constexpr Seconds kMovingMemory = 2s;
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

/// Mean difference per channel, from 0 to 1.
std::optional<double> difference(const std::optional<Appearance>& a, const std::optional<Appearance>& b) {
  if (!a || !b) return std::nullopt;
  double sum = 0;
  for (size_t i = 0; i < a->size(); ++i) sum += std::abs((*a)[i] - (*b)[i]);
  return sum / a->size();
}

}  // namespace

bool Tracker::Track::parked() const { return seen - resting_since >= kParkedAfter; }

TrackUpdate Tracker::update(Moment at, std::span<const Detection> detections, const std::optional<Box>& view) {
  TrackUpdate result{.at = at, .after_cut = std::exchange(cut_, false)};
  if (result.after_cut) {
    result.ended = finish().ended;
    flow_ = FlowField(frame_);
  }
  view_ = view.value_or(Box::of(frame_));
  const Seconds step = at.time - now_.time;
  now_ = at;
  for (Track& track : tracks_) {
    if (track.parked() && track.misses > 0) {
      track.filter.hold();
    } else {
      track.filter.predict(step);
    }
    if (track.with_flow) track.with_flow->predict(step);
    ++track.misses;
  }

  std::vector<bool> taken(detections.size());
  match(detections, true, taken);
  match(detections, false, taken);
  start_tracks(detections, taken);
  confirm_tracks();

  for (Track& track : tracks_) {
    if (track.id == 0) continue;
    const int label = std::ranges::max_element(track.votes, {}, [](const auto& vote) { return vote.second; })->first;
    for (const auto& [moment, detection] : track.unreported) {
      result.observations.push_back({track.id, moment, detection.box, detection.score, label, detection.pose});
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

MotionFilter::Measurement Tracker::measure(const Box& box) const {
  const Box inner = view_.grown(-0.01 * frame_.shorter());
  return {box, box.left < inner.left || box.right > inner.right, box.top < inner.top || box.bottom > inner.bottom};
}

// The gain is the log of how much likelier the detection is to be this track than something new.
Tracker::Candidate Tracker::judge(const Track& track, const Detection& detection) const {
  const MotionFilter::Measurement seen = measure(detection.box);
  Candidate best{track.filter.log_likelihood(seen)};
  if (track.with_flow) {
    best.gain -= kAgainstFlowPenalty;
    if (const double gain = track.with_flow->log_likelihood(seen); gain > best.gain) best = {gain, true};
  }
  best.gain +=
      kMatchReward -
      kLookPenalty * std::max(difference(track.appearance, detection.appearance).value_or(0) - kLookNoise, 0.0);
  if (track.id == 0) best.gain -= kUnconfirmedPenalty;
  if (track.misses > 1) best.gain -= kLostPenalty;
  if (detection.score < confidence_) best.gain -= kWeakPenalty;
  return best;
}

void Tracker::match(std::span<const Detection> detections, bool strong, std::vector<bool>& taken) {
  std::vector<int> eligible;
  std::vector<Box> boxes;
  for (int d = 0; d < std::ssize(detections); ++d) {
    if ((detections[d].score >= confidence_) != strong) continue;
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
    if (track.misses == 0) continue;
    const Box area = hull(track.filter.search_area(), track.with_flow.value_or(track.filter).search_area());
    const auto could_fit = [&](int i) {
      const Detection& detection = detections[eligible[i]];
      return detection.family == track.latest.family && area.contains(detection.box.centre());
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
    track.filter.correct(measure(detection.box));
    record(track, detection);
    taken[pair.column] = true;
    if (track.hits >= 3 && !track.parked()) flow_.learn(detection.box, detection.family, track.filter.motion());
  }
}

// Weak detections start tracks too. If one turns strong, its earlier path is then already known.
void Tracker::start_tracks(std::span<const Detection> detections, const std::vector<bool>& taken) {
  for (size_t d = 0; d < detections.size(); ++d) {
    const Detection& detection = detections[d];
    if (taken[d] || detection.score < std::min(confidence_, kWeakestStart * confidence_)) continue;
    Track track{.filter = {detection.box, {.velocity_error = kUnknownPace * detection.box.scale()}}, .born = now_.time};
    if (const auto usual = flow_.expect(detection.box, detection.family))
      track.with_flow.emplace(detection.box, *usual);
    record(track, detection);
    tracks_.push_back(std::move(track));
  }
}

void Tracker::confirm_tracks() {
  const auto is_candidate = [](const Track& track) { return track.id == 0 && track.misses == 0; };
  if (std::ranges::none_of(tracks_, is_candidate)) return;
  std::vector<Track*> owners;  // of the boxes: confirmed tracks, and those that may be confirmed now
  std::vector<Box> boxes;
  for (Track& track : tracks_) {
    if (track.misses > 0 && (track.id == 0 || track.parked())) continue;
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
    const auto is_kin = [&](int other) { return owners[other]->latest.family == track.latest.family; };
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
  if (track.was_strong && !clinging && track.independence >= needed) track.id = ++last_id_;
  return nullptr;
}

void Tracker::record(Track& track, const Detection& detection) {
  ++track.hits;
  track.misses = 0;
  track.was_strong = track.was_strong || detection.score >= confidence_;
  track.seen = now_.time;
  track.latest = detection;
  track.votes[detection.label] += detection.score * detection.box.scale();  // near views are the clear ones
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

bool Tracker::is_over(const Track& track) const {
  if (track.misses == 0) return track.merged;
  const Seconds unseen = now_.time - track.seen;
  if (track.id == 0) return unseen > kUnconfirmedMemory;
  if (track.parked()) return unseen > kParkedMemory;
  const Box box = track.filter.box();
  const bool gone = coverage(box, view_) < 0.2;
  return gone || unseen > kMovingMemory || (track.misses > 1 && track.filter.spread() > kWidestSearch * box.scale());
}

}  // namespace saccade::tracking
