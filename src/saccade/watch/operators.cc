#include "saccade/watch/operators.h"

#include <algorithm>

namespace saccade::watch {

void Detect::process(Step& step) {
  if (step.frame) step.detections = detector_.detect(*step.frame, Box::of(step.frame->size), shorter_side_);
}

void Track::process(Step& step) {
  step.tracks =
      step.frame ? tracker_.update({step.frame->time, step.frame->index}, step.detections) : tracker_.finish();
}

void LookOut::process(Step& step) {
  if (step.frame) step.blobs = finder_.find(*step.frame);
  const auto missed = step.frame ? lookout_.update(step.blobs, step.tracks, step.events) : lookout_.finish(step.events);
  for (const analytics::Event& event : step.events) detected_.add(event);
  for (const analytics::Event& event : missed) {
    missed_.add(event);
    step.events.push_back(event);
  }
}

LookCloser::LookCloser(const analytics::Site& site, Size frame, models::Detector& detector, int shorter_side)
    : detector_(detector),
      shorter_side_(shorter_side),
      check_(site.lines, frame, 1.0 * frame.shorter() / detector.seen_size(frame, shorter_side).shorter()) {}

void LookCloser::process(Step& step) {
  const std::optional<Box> window = step.frame ? check_.plan(step.frame->time, step.blobs) : std::nullopt;
  if (!window) return;
  const models::Detector::Traits& traits = detector_.traits();
  std::vector<Detection> closer = detector_.detect(*step.frame, *window, shorter_side_);
  std::erase_if(closer, [&](const Detection& found) {
    return found.score < traits.confidence || !traits.classes.wanted[found.label];
  });
  std::vector<Box> known;
  known.reserve(step.tracks.sightings.size() + step.detections.size());
  for (const tracking::Sighting& sighting : step.tracks.sightings) known.push_back(sighting.box);
  for (const Detection& detection : step.detections) {
    if (detection.score >= traits.confidence) known.push_back(detection.box);
  }
  check_.compare(*window, closer, known, step.blobs);
}

void CheckPace::process(Step& step) {
  const auto matters = [&](const auto& seen) {
    return seen.score >= traits_.confidence && traits_.classes.wanted[seen.label] &&
           (lines_.empty() || analytics::is_at_a_line(seen.box, lines_, frame_));
  };
  detected_ += std::ranges::count_if(step.detections, matters);
  followed_ += std::ranges::count_if(step.tracks.sightings, matters);
}

// Second boxes on one vehicle are never followed either, and make up to a tenth of all.
bool CheckPace::is_worrying() const { return detected_ - followed_ >= 5 && unfollowed_share() > 0.17; }

void Count::process(Step& step) {
  const auto unwanted = [&](const auto& labelled) {
    return labelled.label == analytics::kUnknownLabel ? !unknown_wanted_ : !wanted_[labelled.label];
  };
  std::erase_if(step.tracks.sightings, unwanted);
  std::erase_if(step.events, unwanted);
  for (const analytics::Event& event : step.events) tally_.add(event);
}

void ExportTracks::process(Step& step) {
  writer_.add(step.tracks);
  if (!step.frame) writer_.finish();
}

}  // namespace saccade::watch
