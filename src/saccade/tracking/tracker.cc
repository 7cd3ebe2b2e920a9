#include "saccade/tracking/tracker.h"

#include <algorithm>
#include <cmath>

#include "saccade/tracking/assignment.h"
#include "saccade/tracking/tune.h"

namespace saccade::tracking {
namespace {

#define kUnknownPace T("UP", 3)
constexpr Seconds kParkedAfter = 3s;
constexpr Seconds kParkedMemory = 60s;

/// Mean difference per channel, from 0 to 1.
double difference(const Look& a, const Look& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum / a.size();
}

}  // namespace

bool Tracker::Track::parked() const { return seen - resting_since >= kParkedAfter; }

TrackUpdate Tracker::update(Moment at, std::span<const Detection> detections) {
  const Seconds step = at.time - now_.time;
  now_ = at;
  TrackUpdate result{at};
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

  for (Track& track : tracks_) {
    const bool proven = track.strong_hits >= T("SH", 1) &&
                        track.hits >= (track.seen - track.born >= T("CA", 0.15) * 1s ? 2 : T("CH", 4));
    if (track.id == 0 && proven) track.id = ++last_id_;
    if (track.id == 0) continue;
    const int label = std::ranges::max_element(track.votes, {}, [](const auto& vote) { return vote.second; })->first;
    for (Sighting& sighting : track.unreported) {
      sighting.track = track.id;
      sighting.label = label;
      result.sightings.push_back(sighting);
    }
    track.unreported.clear();
  }
  std::erase_if(tracks_, [&](const Track& track) {
    if (!is_over(track)) return false;
    if (track.id != 0) result.ended.push_back(track.id);
    return true;
  });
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
  const Box inner = Box::of(frame_).grown(-0.01 * frame_.shorter());
  return {box, box.left < inner.left || box.right > inner.right, box.top < inner.top || box.bottom > inner.bottom};
}

// The gain is the log of how much likelier the detection is to be this track than something new.
Tracker::Candidate Tracker::judge(const Track& track, const Detection& detection) const {
  if (track.family != detection.family) return {};
  const auto gain_with = [&](const MotionFilter& filter) {
    if (!filter.search_area().contains(detection.box.centre())) return -1e9;
    const MotionFilter::Fit fit = filter.fit(measure(detection.box));
    return T("G0", 7) - fit.distance / 2 - fit.uncertainty;
  };
  Candidate best{gain_with(track.filter)};
  if (track.with_flow) {
    best.gain -= T("FP", 1.5);
    if (const double gain = gain_with(*track.with_flow); gain > best.gain) best = {gain, true};
  }
  if (track.look && detection.look)
    best.gain -= T("LK", 20) * std::max(difference(*track.look, *detection.look) - T("L0", 0.03), 0.0);
  if (track.id == 0) best.gain -= T("TP", 1);
  if (track.misses > 1) best.gain -= T("MP", 1);
  if (detection.score < confidence_) best.gain -= T("WP", 3);
  return best;
}

void Tracker::match(std::span<const Detection> detections, bool strong, std::vector<bool>& taken) {
  std::vector<Pairing> options;
  for (int t = 0; t < std::ssize(tracks_); ++t) {
    if (tracks_[t].misses == 0) continue;
    for (int d = 0; d < std::ssize(detections); ++d) {
      if ((detections[d].score >= confidence_) != strong) continue;
      if (const double gain = judge(tracks_[t], detections[d]).gain; gain > 0) options.push_back({t, d, gain});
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
    const Motion motion = track.filter.motion();
    const bool well_known =
        motion.velocity_error < std::max(length(motion.velocity), detection.box.scale()) * T("WK", 0.7);
    if (track.hits >= T("FH", 3) && well_known && !track.parked()) flow_.learn(detection.box, track.family, motion);
  }
}

void Tracker::start_tracks(std::span<const Detection> detections, std::vector<bool>& taken) {
  for (size_t d = 0; d < detections.size(); ++d) {
    const Detection& detection = detections[d];
    if (taken[d] || detection.score < T("BS", 0.5) * confidence_) continue;
    // A second box on an object that is already followed, such as a truck's cab, must not count it twice.
    bool repeat = false;
    for (size_t other = 0; other < detections.size() && !repeat; ++other) {
      repeat = taken[other] && detections[other].family == detection.family &&
               std::max(coverage(detection.box, detections[other].box),
                        coverage(detections[other].box, detection.box)) > T("RP", 0.8);
    }
    if (repeat) continue;
    taken[d] = true;
    Track track{.filter = {detection.box, {.velocity_error = kUnknownPace * detection.box.scale()}},
                .family = detection.family,
                .born = now_.time};
    if (const auto usual = flow_.expect(detection.box, detection.family))
      track.with_flow.emplace(detection.box, *usual);
    record(track, detection);
    tracks_.push_back(std::move(track));
  }
}

void Tracker::record(Track& track, const Detection& detection) {
  ++track.hits;
  track.strong_hits += detection.score >= confidence_ ? 1 : 0;
  track.misses = 0;
  track.seen = now_.time;
  track.votes[detection.label] += detection.score * detection.box.scale();  // near views are the clear ones
  if (overlap(track.resting_place, detection.box) < 0.6) {
    track.resting_place = detection.box;
    track.resting_since = now_.time;
  }
  if (!track.look) track.look = detection.look;
  for (size_t i = 0; detection.look && i < detection.look->size(); ++i) {
    (*track.look)[i] = std::lerp((*track.look)[i], (*detection.look)[i], static_cast<float>(T("LR", 0.3)));
  }
  track.unreported.push_back({.at = now_, .box = detection.box, .score = detection.score});
  constexpr Seconds kLongestBacklog = 2s;
  std::erase_if(track.unreported, [&](const Sighting& old) {
    return track.unreported.size() > 2 && now_.time - old.at.time > kLongestBacklog;
  });
}

bool Tracker::is_over(const Track& track) const {
  if (track.misses == 0) return false;
  const Seconds unseen = now_.time - track.seen;
  if (track.id == 0) return unseen > T("TU", 0.25) * 1s;
  if (track.parked()) return unseen > kParkedMemory;
  const Box box = track.filter.box();
  if (coverage(box, Box::of(frame_)) < 0.2) return true;
  return unseen > T("MU", 3) * 1s || (track.misses > 1 && track.filter.spread() > T("MS", 1.2) * box.scale());
}

}  // namespace saccade::tracking
