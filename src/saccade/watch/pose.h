#pragma once

#include <string>
#include <vector>

#include "saccade/output/json.h"
#include "saccade/watch/watcher.h"

namespace saccade::watch {

struct PoseOptions {
  WatchOptions watch;
  Path keypoints;  ///< Empty for none.
};

struct PoseResult {
  struct Person {
    tracking::TrackId track = 0;
    TimeSpan seen;
  };
  std::vector<Person> people;
  Run run;
};

/// `detector` must give poses.
PoseResult read_poses(media::VideoReader& reader, models::Detector& detector, const PoseOptions& options);

output::Json pose_json(const PoseResult& result);
std::string pose_summary(const PoseResult& result);

}  // namespace saccade::watch
