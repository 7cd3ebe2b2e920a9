#pragma once

#include "saccade/adapt/policy.h"
#include "saccade/engine/graph.h"
#include "saccade/media/video_reader.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

/// The head of every stream's pipeline: a thumbnail of each frame, then detecting and tracking where a gaze wants it.
class Attention {
 public:
  /// Adds its operators to the graph. The policy and the detector must outlive it.
  Attention(engine::Graph<Step>& graph, const adapt::Policy& policy, const adapt::Subject& subject,
            models::Detector& detector);

  adapt::Gaze& gaze() { return *gaze_; }
  /// What to read next.
  [[nodiscard]] media::Demand demand() const;

 private:
  adapt::Task task_;
  adapt::ThumbnailSensor sensor_;
  std::unique_ptr<adapt::Gaze> gaze_;
};

}  // namespace saccade::watch
