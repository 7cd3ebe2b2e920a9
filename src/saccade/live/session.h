#pragma once

#include "saccade/engine/task_engine.h"
#include "saccade/live/alerts.h"
#include "saccade/live/camera_status.h"
#include "saccade/live/feed.h"

namespace saccade::live {

/// What a camera's pipeline works with.
struct Session {
  const CameraSpec& spec;
  Feed& feed;
  models::Detector& detector;
  engine::TaskEngine::Lane& lane;  ///< The one that the detector's tasks take.
  const std::atomic<double>& most_effort;
  Journal& journal;
  Noticeboard& board;
  Alerts& alerts;
  std::string after_gap;  ///< Why the camera was not watched until now.
};

/// PFad's stream processor. Runs until the feed ends, then reports what was still under way.
void run(const Session& session);

}  // namespace saccade::live
