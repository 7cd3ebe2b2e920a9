#pragma once

#include "saccade/counting/live/alerts.h"
#include "saccade/counting/live/camera_status.h"
#include "saccade/counting/live/feed.h"

namespace saccade::live {

/// What a camera's pipeline works with.
struct Session {
  const CameraSpec& spec;
  Feed& feed;
  inference::Detector& detector;
  const std::atomic<double>& most_effort;
  CameraLog& camera_log;
  SharedStatus& shared;
  Alerts& alerts;
  std::string after_gap;  ///< Why the camera was not watched until now.
};

/// PFad's stream processor. Runs until the feed ends, then reports what was still under way.
void run(const Session& session);

}  // namespace saccade::live
