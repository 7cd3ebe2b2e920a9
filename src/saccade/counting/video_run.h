#pragma once

#include "saccade/base/context.h"
#include "saccade/base/files.h"
#include "saccade/base/thread_budget.h"
#include "saccade/counting/legend.h"
#include "saccade/counting/timeline.h"
#include "saccade/counting/video_parts.h"

// Takes one video through analysis, and writes the outputs that `count` and `pose` have in common.
namespace saccade::counting {

struct VideoOptions {
  sampling::Policy policy;
  bool whole_frame = false;  ///< Even where lines and zones need less.
  bool pipelined = false;    ///< Decode ahead on a thread. Only for a fixed policy: any other decides what to decode.
  DetectorMaker make_detector;  ///< More like the one given, on one thread each. With it, a long file is read in parts.
  /// Files to write; empty for none. `annotated` needs a reader that was opened for replay.
  Path mot, annotated, timeline;
};

/// What was read, and the work that it took.
struct Run {
  sampling::Task task = sampling::Task::kCount;
  sampling::Policy::Mode mode = sampling::Policy::Mode::kFixed;
  media::VideoInfo video;
  media::ReadTally read;
  std::string model, runtime;
  int64_t analysed_frames = 0;
  double gflops = 0;
  Timeline timeline;
  std::array<Seconds, kStageNames.size()> stage_times{};
  std::optional<CountDiagnosis> diagnosis;
  std::vector<std::string> warnings;
};

/// What `count` or `pose` asks of a video.
struct VideoTask {
  sampling::Task task = sampling::Task::kCount;
  const Legend& legend;
  CountedKinds counted;
  /// Gets each result before the common outputs do. The last has no frame.
  std::function<void(FrameResult&)> on_result;
};

/// For a run over this source. A file is decoded on one thread while the demand can change: more would have skipped
/// frames ahead of the change, so that the result would depend on their number.
ThreadBudget thread_budget(const std::string& source, const sampling::Policy& policy, int threads);

/// Until the video ends or its reader is stopped. Either way the outputs are whole files.
Run run_video(media::VideoReader& reader, inference::Detector& detector, const VideoTask& task,
              const VideoOptions& options, const Context& context);

}  // namespace saccade::counting
