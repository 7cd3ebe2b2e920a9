#include "saccade/watch/operators.h"

#include <algorithm>

namespace saccade::watch {

void LookOut::process(Step& step) {
  if (step.view) view_ = step.view->box;
  if (step.frame) step.blobs = finder_.find(step.thumbnail);
  std::erase_if(step.blobs, [&](const Detection& blob) { return intersection(blob.box, view_).empty(); });
  const auto missed = step.frame ? lookout_.update(step.blobs, step.tracks, step.events, step.view.has_value())
                                 : lookout_.finish(step.events);
  for (const analytics::Event& event : step.events) detected_.add(event);
  for (const analytics::Event& event : missed) {
    missed_.add(event);
    step.events.push_back(event);
  }
}

void LookCloser::process(Step& step) {
  if (!step.frame || !step.analysed) return;
  const auto [view, shorter_side] = *step.view;
  const auto longer = [](Size size) { return std::max(size.width, size.height); };
  const double detail =
      std::min(1.0, 1.0 * longer(step.frame->planes[0].size) / longer(step.frame->size));  // a substream has less
  const double shrink = detail * view.size().shorter() / detector_.seen_size(view.size(), shorter_side).shorter();
  const std::optional<Box> window = check_.plan(step.frame->time, step.blobs, view, shrink);
  if (!window) return;
  const models::Detector::Traits& traits = detector_.traits();
  std::vector<Detection> closer = detector_.detect(*step.frame, *window, shorter_side);
  std::erase_if(closer, [&](const Detection& found) {
    return found.score < traits.confidence || !traits.classes.wanted[found.label];
  });
  std::vector<Box> known;
  known.reserve(step.tracks.sightings.size() + step.detections.size());
  for (const tracking::Sighting& sighting : step.tracks.sightings) known.push_back(sighting.box);
  for (const Detection& detection : step.detections) {
    if (detection.score >= traits.confidence) known.push_back(detection.box);
  }
  check_.compare(*window, closer, known, step.blobs, step.configuration.shorter_side);
  if (check_.take_alarm()) gaze_.sharpen(step.frame->time);
  if (const auto side = check_.sufficient_side()) gaze_.reassure(step.frame->time, side);
}

void LookCoarser::process(Step& step) {
  const std::optional<adapt::View> view = step.frame && step.analysed ? gaze_.plain_view() : std::nullopt;
  if (!view) return;
  const models::Detector::Traits& traits = detector_.traits();
  const auto sure = [&](const std::vector<Detection>& detections) {
    std::vector<Box> boxes;
    for (const Detection& found : detections) {
      if (found.score >= traits.confidence && traits.classes.is_kin_of_wanted(found.label)) boxes.push_back(found.box);
    }
    return boxes;
  };
  const Frame& frame = *step.frame;
  const std::vector<Box> usual = sure(step.detections);
  if (check_.is_due(frame.time, usual) &&
      check_.compare(frame.time, usual, sure(detector_.detect(frame, view->box, view->shorter_side))))
    gaze_.reassure(frame.time, std::nullopt);
}

void CheckPace::process(Step& step) {
  const auto matters = [&](const auto& seen) {
    return seen.score >= traits_.confidence && traits_.classes.is_kin_of_wanted(seen.label) &&
           (lines_.empty() || analytics::is_at_a_line(seen.box, lines_, frame_));
  };
  const auto detected = std::ranges::count_if(step.detections, matters);
  detected_ += detected;
  // Second boxes on one vehicle are never followed either. They are up to a tenth of all, and more at high settings.
  excused_ += detected * (step.configuration.frames_per_second >= 15 ? 0.25 : 0.17);
  for (const tracking::Sighting& seen : step.tracks.sightings) {
    const tracking::Sighting before = std::exchange(latest_.try_emplace(seen.track, seen).first->second, seen);
    if (!matters(seen)) continue;
    ++followed_;
    const bool far = length(seen.box.centre() - before.box.centre()) > seen.box.scale();
    leaps_ += far && seen.at.time - before.at.time > kLongStep ? 1 : 0;
  }
  for (const tracking::TrackId track : step.tracks.ended) latest_.erase(track);
}

bool CheckPace::is_worrying() const { return detected_ - followed_ + leaps_ >= std::max(5.0, excused_); }

void KeepWanted::process(Step& step) {
  const auto unwanted = [&](const auto& labelled) {
    return labelled.label == analytics::kUnknownLabel ? !unknown_wanted_ : !wanted_[labelled.label];
  };
  std::erase_if(step.tracks.sightings, unwanted);
  std::erase_if(step.events, unwanted);
}

}  // namespace saccade::watch
