#include "saccade/counting/checks.h"

#include <algorithm>
#include <format>

namespace saccade::counting {
namespace {

std::vector<std::string> unrecognised_motion(const CheckCounts& counts, const std::vector<events::Line>& lines,
                                             const inference::ClassChoice& classes) {
  constexpr double kWorryingShare = 0.2;  // stray blobs are normal in a busy scene
  // With only trucks wanted, a missed car still matters no more than one among all vehicles.
  const auto total_of_kin = [&](const events::Counts& by_label) {
    int64_t sum = 0;
    for (const auto& [label, count] : by_label) sum += classes.is_kin_of_wanted(label) ? count : 0;
    return sum;
  };
  std::vector<std::string> phrases;
  const auto judge = [&](int64_t missed, int64_t found, const std::string& what) {
    if (missed <= kWorryingShare * (missed + found)) return;
    phrases.push_back(
        std::format("about {} moving {} {} without being recognised", missed, missed == 1 ? "thing" : "things", what));
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    judge(counts.missed.lines[i].both_ways(),
          total_of_kin(counts.detected.lines[i].forward) + total_of_kin(counts.detected.lines[i].backward),
          "crossed " + lines[i].name);
  }
  if (lines.empty()) judge(events::total(counts.missed.objects), total_of_kin(counts.detected.objects), "passed");
  return phrases;
}

}  // namespace

void CheckCounts::add(const CheckCounts& other) {
  detected.add(other.detected);
  missed.add(other.missed);
  closer.found += other.closer.found;
  closer.missed += other.closer.missed;
  following = {following.detected + other.following.detected, following.unfollowed + other.following.unfollowed,
               following.excused + other.following.excused};
}

CountDiagnosis CheckCounts::diagnosis(const events::Site& site, const inference::ClassChoice& classes,
                                      bool counted_as_unknown) const {
  constexpr double kFewestUnfollowed = 5;  // fewer may be chance
  CountDiagnosis found{.undetected = missed, .nothing_detected = detected.objects.empty()};
  if (!counted_as_unknown) found.unrecognised = unrecognised_motion(*this, site.lines, classes);
  if (closer.is_worrying()) found.small_objects = closer;
  if (following.unfollowed >= std::max(kFewestUnfollowed, following.excused))
    found.unfollowed_share = 1.0 * following.unfollowed / following.detected;
  return found;
}

std::vector<events::Event> MissedMotionCheck::update(const FrameResult& result) {
  std::vector<events::Event> missed =
      result.frame ? blobs_.update(result.blobs, result.tracks, result.events, result.view.has_value())
                   : blobs_.finish(result.events);
  std::erase_if(missed, [&](const events::Event& event) { return event.time - event.dwell < from_; });
  for (const events::Event& event : result.events) {
    if (event.time >= from_) detected_.add(event);
  }
  for (const events::Event& event : missed) missed_.add(event);
  return missed;
}

ResolutionCheck::ResolutionCheck(const events::Site& site, Size frame) : closer_(site.lines, frame) {
  if (site.zones.empty() && !site.ground) coarser_.emplace(site.lines, frame);
}

sampling::ResolutionAdvice ResolutionCheck::update(const FrameResult& result,
                                                   const std::optional<sampling::CoarserTrial>& trial,
                                                   inference::Detector& detector) {
  sampling::ResolutionAdvice advice = check_closer(result, detector);
  if (coarser_ && trial && !advice.too_coarse && is_coarser_enough(result, trial->view, detector))
    advice.sufficient_side = std::min(trial->shorter_side, advice.sufficient_side.value_or(trial->shorter_side));
  return advice;
}

sampling::ResolutionAdvice ResolutionCheck::check_closer(const FrameResult& result, inference::Detector& detector) {
  const Frame& frame = *result.frame;
  const Box& view = result.view->box;
  const int shorter_side = result.view->shorter_side;
  const auto longer = [](Size size) { return std::max(size.width, size.height); };
  const double detail = std::min(1.0, 1.0 * longer(frame.planes[0].size) / longer(frame.size));  // a substream has less
  const double shrink = detail * view.size().shorter() / detector.seen_size(view.size(), shorter_side).shorter();
  const std::optional<Box> window = closer_.plan(frame.time, result.blobs, view, shrink);
  if (!window) return {};
  const inference::Detector::Traits& traits = detector.traits();
  std::vector<Detection> found = detector.detect_in(frame, {*window, shorter_side});
  std::erase_if(found, [&](const Detection& one) {
    return one.score < traits.confidence || !traits.classes.followed[one.label];
  });
  std::vector<Box> known;
  known.reserve(result.tracks.observations.size() + result.detections.size());
  for (const tracking::Observation& seen : result.tracks.observations) {
    if (seen.score > 0) known.push_back(seen.box);  // a blob may be several objects
  }
  for (const Detection& detection : result.detections) {
    if (detection.score >= traits.confidence) known.push_back(detection.box);
  }
  closer_.compare(*window, found, known, result.blobs, result.configuration.shorter_side);
  const bool too_coarse = closer_.take_alarm();
  return {too_coarse, closer_.sufficient_side()};
}

bool ResolutionCheck::is_coarser_enough(const FrameResult& result, const sampling::View& view,
                                        inference::Detector& detector) {
  const inference::Detector::Traits& traits = detector.traits();
  const auto confident = [&](const std::vector<Detection>& detections) {
    std::vector<Box> boxes;
    for (const Detection& found : detections) {
      if (found.score >= traits.confidence && traits.classes.followed[found.label]) boxes.push_back(found.box);
    }
    return boxes;
  };
  const Frame& frame = *result.frame;
  const std::vector<Box> usual = confident(result.detections);
  return coarser_->is_due(frame.time, usual) &&
         coarser_->compare(frame.time, usual, confident(detector.detect_in(frame, view)));
}

void FrameRateCheck::update(const FrameResult& result) {
  constexpr Seconds kLongStep = 0.6s;
  // Second boxes on one vehicle are never followed either. They are up to a tenth of all, and more at high rates.
  constexpr double kExcusedShare = 0.17, kExcusedShareAtHighRate = 0.25, kHighRate = 15;
  const auto matters = [&](const auto& seen) {
    return seen.score >= traits_.confidence && traits_.classes.is_kin_of_wanted(seen.label) &&
           (lines_.empty() || events::is_at_a_line(seen.box, lines_, frame_));
  };
  const auto detected = std::ranges::count_if(result.detections, matters);
  detected_ += detected;
  excused_ +=
      detected * (result.configuration.frames_per_second >= kHighRate ? kExcusedShareAtHighRate : kExcusedShare);
  for (const tracking::Observation& seen : result.tracks.observations) {
    const tracking::Observation before = std::exchange(latest_.try_emplace(seen.track, seen).first->second, seen);
    if (!matters(seen)) continue;
    ++followed_;
    const bool far = length(seen.box.centre() - before.box.centre()) > seen.box.scale();
    leaps_ += far && seen.at.time - before.at.time > kLongStep ? 1 : 0;
  }
  for (const tracking::TrackId track : result.tracks.ended) latest_.erase(track);
}

}  // namespace saccade::counting
