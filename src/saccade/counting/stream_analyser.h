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
  /// Takes the tracks and events of other kinds and classes out of the result.
  void filter(FrameResult& result, const inference::ClassChoice& classes) const;
};

struct AnalyserOptions {
  std::string name;  ///< In traces.
  sampling::StreamSpec stream;
  CountedKinds counted;
  /// Off leaves out the checks that can only give a warning. Those that steer the sampler always run.
  bool warnings = true;
  bool track_blobs = true;  ///< Where the detector does not see the background itself.
  Seconds patience{};       ///< For how long events may wait for better views of their object's class.
  /// For a part of a recording: when its lead-in ends. Its results then have the tracks of every class, to be joined.
  std::optional<Seconds> part_from;
};

/// Turns one stream's frames into tracks and events. `count`, `pose`, `serve` and training all go through it.
/// For one thread at a time.
class StreamAnalyser {
 public:
  /// The policy and the detector must outlive it. Without a `sensor`, it reads thumbnails of the frames.
  StreamAnalyser(AnalyserOptions options, const sampling::Policy& policy, inference::Detector& detector,
                 std::unique_ptr<sampling::MotionSensor> sensor = nullptr);

  /// Before the first push(): learns a background from the same recording, so that the first frames have one too.
  /// Keyframes alone cost a fraction, and span more time. True if there were enough of them.
  bool preview(media::VideoReader& reader, bool by_keyframes);
  /// Between frames, with none in flight. Tracks carry on. The demand must then be asked for again.
  void set_site(const events::Site& site, bool whole_frame, bool lines_come_later);

  /// What to ask of the decoder for the first frame. Each result then says what to ask next.
  [[nodiscard]] media::Demand demand() const;
  /// Frames come in order of time. `most_effort` limits an adaptive policy under overload.
  FrameResult push(const Frame& frame, double most_effort = HUGE_VAL) {
    begin(frame);
    return complete(most_effort);
  }
  /// The same in two steps, so that several frames can be with the detector at once. They are completed in order.
  void begin(const Frame& frame);
  FrameResult complete(double most_effort = HUGE_VAL);
  [[nodiscard]] size_t in_flight() const { return begun_.size(); }
  /// Whether the next frame is better begun before any is completed: a live source's packets have waited for `delay`,
  /// so it is there already, and can go to the detector with the others.
  [[nodiscard]] bool can_take_more(const media::Demand& demand, Seconds delay) const;
  /// Ends every track, and gives the events that were still open.
  FrameResult finish();

  /// What speaks for a count that is too low. All is well for poses.
  [[nodiscard]] CountDiagnosis diagnosis() const;
  [[nodiscard]] CheckCounts check_counts() const;
  StageTimes& times() { return times_; }

 private:
  struct Begun {
    Frame frame;
    sampling::SensorReading sensed;
    std::vector<sampling::View> views;  ///< That were sent to the detector ahead of the frame's plan, if any.
    std::future<inference::Detector::Detections> detections;
  };

  void start_checks();
  void apply_masks(std::vector<Detection>& detections) const;
  void send_ahead(Begun& begun);
  void detect_and_track(Begun& begun, const sampling::FrameSampler::Situation& situation, FrameResult& result);
  void look_between(const tracking::Moment& until, std::span<const Detection> detections, FrameResult& result);
  void track(const tracking::Moment& at, std::span<const Detection> detections, FrameResult& result);
  void count_and_check(FrameResult& result);

  AnalyserOptions options_;
  const sampling::Policy& policy_;
  inference::Detector& detector_;
  StageTimes times_;

  std::unique_ptr<sampling::MotionSensor> sensor_;
  std::unique_ptr<sampling::FrameSampler> sampler_;
  tracking::Tracker tracker_;
  events::EventDetector event_detector_;
  std::optional<ResolutionCheck> resolution_check_;
  std::optional<MissedMotionCheck> missed_motion_check_;
  std::optional<FrameRateCheck> frame_rate_check_;

  std::deque<Begun> begun_;
  bool has_background_ = false;
  sampling::View last_view_;
  std::vector<Detection> last_detections_;
  std::deque<std::pair<Frame, tracking::Moment>> skipped_;  ///< The latest frames, since the last that was tracked.
  bool adapts_;
  Point sway_, last_detections_sway_;
  double most_effort_ = HUGE_VAL;
  double gflops_so_far_;
};

}  // namespace saccade::counting
