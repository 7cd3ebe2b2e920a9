#pragma once

#include <string>
#include <vector>

#include "saccade/counting/video_run.h"
#include "saccade/output/json.h"

namespace saccade::counting {

struct PoseOptions {
  VideoOptions video;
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
PoseResult read_poses(media::VideoReader& reader, inference::Detector& detector, const PoseOptions& options,
                      const Context& context = {});

output::Json pose_json(const PoseResult& result);
std::string pose_summary(const PoseResult& result);

}  // namespace saccade::counting
