#pragma once

#include <functional>
#include <string>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/watch/attention.h"
#include "saccade/watch/timeline.h"

namespace saccade::watch {

struct WatchOptions {
  adapt::Policy policy;
  bool whole_frame = false;  ///< Even where lines and zones need less.
  bool pipelined = false;    ///< Only for a fixed policy: any other decides what to decode next.
  bool forecast = false;     ///< Each frame's cost, for the timeline.
  /// Files to write; empty for none. `annotated` needs a reader that was opened for replay.
  Path mot, annotated, timeline;
  std::function<void(Seconds)> progress;
};

/// What was read, and the work that it took.
struct Run {
  adapt::Task task = adapt::Task::kCount;
  adapt::Policy::Mode mode = adapt::Policy::Mode::kFixed;
  media::VideoInfo video;
  media::ReadTally read;
  std::string model, runtime;
  int64_t analysed_frames = 0;
  double gflops = 0;
  Timeline timeline;
  std::vector<engine::StepCost> costs;
  std::vector<std::string> warnings;
};

/// Both ends of a stream's pipeline: reading, detecting and tracking at the head, and at the tail the outputs that
/// every task has. A task adds its own operators between them.
class Watcher {
 public:
  /// All of these must outlive it.
  Watcher(media::VideoReader& reader, models::Detector& detector, adapt::Task task, const Legend& legend,
          const WatchOptions& options);

  engine::Graph<Step>& graph() { return graph_; }
  adapt::Gaze& gaze() { return attention_.gaze(); }

  /// Until the video ends or its reader is stopped. Either way the outputs are whole files.
  Run run();

 private:
  std::optional<Step> read();

  media::VideoReader& reader_;
  models::Detector& detector_;
  adapt::Task task_;
  const Legend& legend_;
  const WatchOptions& options_;
  engine::Graph<Step> graph_;
  Attention attention_;
  bool ended_ = false;
};

}  // namespace saccade::watch
