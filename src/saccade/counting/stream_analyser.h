#pragma once

#include "saccade/counting/checks.h"
#include "saccade/counting/events/event_detector.h"
#include "saccade/counting/frame_result.h"
#include "saccade/counting/sampling/policy.h"
#include "saccade/counting/stage_times.h"
#include "saccade/counting/tracking/tracker.h"

namespace saccade::counting {

/// Which kinds of thing are counted, beside the choice among the model's classes.
struct CountedKinds {
  bool unknown = false;  ///< Motion that the detector missed. Otherwise that is warned of.
  bool detected = true;  ///< Off when only unknown was asked for.

  /// Takes "unknown" out of the list, and leaves the names that are the model's.
  static CountedKinds take_from(std::vector<std::string>& classes);
};

struct AnalyserOptions {
  std::string name;  ///< In traces.
  sampling::StreamSpec stream;
  CountedKinds counted;
  /// Off leaves out the checks that can only give a warning. Those that steer the sampler always run.
  bool warnings = true;
  bool track_blobs = true;  ///< Where the detector does not see the background itself.
  Seconds patience{};       ///< For how long events may wait for better views of their object's class.
};

/// Turns one stream's frames into tracks and events. `count`, `pose`, `serve` and training all go through it.
/// For one thread at a time; push() returns when the detector has answered.
class StreamAnalyser {
 public:
  /// The policy and the detector must outlive it. Without a `sensor`, it reads thumbnails of the frames.
  StreamAnalyser(AnalyserOptions options, const sampling::Policy& policy, inference::Detector& detector,
                 std::unique_ptr<sampling::MotionSensor> sensor = nullptr);

  /// Before the first push(): reads the start of the same recording, so that its first frames have a background too.
  void preview(media::VideoReader& reader);
  /// What to ask of the decoder for the first frame. Each result then says what to ask next.
  [[nodiscard]] media::Demand demand() const;
  /// Frames come in order of time. `most_effort` limits an adaptive policy under overload.
  FrameResult push(const Frame& frame, double most_effort = HUGE_VAL);
  /// Ends every track, and gives the events that were still open.
  FrameResult finish();

  /// What speaks for a count that is too low. All is well for poses.
  [[nodiscard]] CountDiagnosis diagnosis() const;
  StageTimes& times() { return times_; }

 private:
  void detect_and_track(const Frame& frame, const sampling::FrameSampler::Situation& situation, FrameResult& result);
  void look_between(const tracking::Moment& until, std::span<const Detection> detections, FrameResult& result);
  void track(const tracking::Moment& at, std::span<const Detection> detections, FrameResult& result);
  void count_and_check(FrameResult& result);
  void keep_wanted(FrameResult& result) const;

  AnalyserOptions options_;
  inference::Detector& detector_;
  StageTimes times_;

  std::unique_ptr<sampling::MotionSensor> sensor_;
  std::unique_ptr<sampling::FrameSampler> sampler_;
  tracking::Tracker tracker_;
  events::EventDetector event_detector_;
  std::optional<ResolutionCheck> resolution_check_;
  std::optional<MissedMotionCheck> missed_motion_check_;
  std::optional<FrameRateCheck> frame_rate_check_;

  sampling::View last_view_;
  std::vector<Detection> last_detections_;
  std::deque<std::pair<Frame, tracking::Moment>> skipped_;  ///< The latest frames, since the last that was tracked.
  bool adapts_;
  Point sway_, last_detections_sway_;
  double most_effort_ = HUGE_VAL;
  double gflops_so_far_;
};

}  // namespace saccade::counting
