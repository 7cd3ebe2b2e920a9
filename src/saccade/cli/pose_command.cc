#include "saccade/cli/outputs.h"
#include "saccade/cli/watch_command.h"
#include "saccade/watch/pose.h"

namespace saccade::cli {

void pose(const PoseArguments& arguments, bool json) {
  WatchArguments watching = arguments.watch;
  add_watch_inputs(watching, adapt::Task::kPose);
  claim_output(arguments.keypoints, FileKind::kKeypoints);
  claim_watch_outputs(watching, [](const std::string& name, FileKind kind) { claim_output(name, kind); });
  WatchCommand command(watching, adapt::Task::kPose, {arguments.keypoints});
  const watch::PoseResult result =
      watch::read_poses(command.reader(), command.detector(), {command.options(), arguments.keypoints});
  print(command.report(result.run, {}, watch::pose_json(result), watch::pose_summary(result)), json);
}

}  // namespace saccade::cli
