#include "saccade/cli/watch_command.h"
#include "saccade/watch/pose.h"

namespace saccade::cli {

void pose(const PoseArguments& arguments, bool json) {
  WatchCommand command(arguments.watch, adapt::Task::kPose, {arguments.keypoints});
  const watch::PoseResult result =
      watch::read_poses(command.reader(), command.detector(), {command.options(), arguments.keypoints});
  print(command.report(result.run, {}, watch::pose_json(result), watch::pose_summary(result)), json);
}

}  // namespace saccade::cli
