#include "saccade/watch/operators.h"

namespace saccade::watch {

void Detect::process(Step& step) {
  if (step.frame) step.detections = detector_.detect(*step.frame, shorter_side_);
}

void Track::process(Step& step) {
  step.tracks =
      step.frame ? tracker_.update({step.frame->time, step.frame->index}, step.detections) : tracker_.finish();
}

void LookOut::process(Step& step) {
  const auto missed =
      step.frame ? lookout_.update(*step.frame, step.tracks, step.events) : lookout_.finish(step.events);
  for (const analytics::Event& event : missed) {
    missed_.add(event);
    step.events.push_back(event);
  }
}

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
