#include "saccade/cli/outputs.h"
#include "saccade/cli/video_command.h"
#include "saccade/counting/pose.h"

namespace saccade::cli {

void pose(const PoseArguments& arguments, bool json) {
  VideoArguments watching = arguments.watch;
  add_video_inputs(watching, sampling::Task::kPose);
  claim_output(arguments.keypoints, FileKind::kKeypoints);
  claim_video_outputs(watching, [](const std::string& name, FileKind kind) { claim_output(name, kind); });
  VideoCommand command(watching, sampling::Task::kPose, {arguments.keypoints});
  const counting::PoseResult result = counting::read_poses(command.reader(), command.detector(),
                                                           {command.options(), arguments.keypoints}, command.context());
  print(command.report(result.run, {}, counting::pose_json(result), counting::pose_summary(result)), json);
}

}  // namespace saccade::cli
