#pragma once

#include "saccade/base/stop.h"
#include "saccade/counting/live/camera_spec.h"
#include "saccade/counting/live/camera_status.h"
#include "saccade/counting/live/spec_changes.h"
#include "saccade/inference/service.h"

namespace saccade::live {

/// Called on the camera's thread. It may take long, and throw.
using DetectorMaker = std::function<std::unique_ptr<inference::Detector>(const CameraSpec&, const StopFlag&)>;

/// Watches one camera on a thread of its own, and connects again whenever it must. Nothing that befalls it throws.
class Camera {
 public:
  /// `after_gap` is why it was not watched until now. The log must outlive it. A `predecessor` lends its last picture,
  /// and must have stopped before this one connects.
  Camera(CameraSpec spec, DetectorMaker make_detector, CameraLog& log, std::string after_gap,
         const Camera* predecessor = nullptr);
  ~Camera();

  /// Takes up settings that need no new connection, from the next frame on.
  void change(CameraSpec spec);
  /// Says that the lines are right for the view as it is now.
  void anchor_anew() { changes_.anchor_anew = true; }

  /// Returns at once. The destructor waits.
  void stop() { stop_.request(); }
  /// Under overload: see sampling::Configuration::effort().
  void limit_effort(double most) { most_effort_ = most; }
  /// Ready once it has stopped and written all to the log.
  [[nodiscard]] const std::shared_future<void>& done() const { return done_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The latest that it was given.
  [[nodiscard]] SpecChanges::Spec spec() const { return changes_.latest(); }
  [[nodiscard]] CameraStatus status() const;
  [[nodiscard]] std::deque<CoveredSpan> recent() const;
  /// Since the last call.
  CameraLoad take_load();

 private:
  void keep_watching(std::string after_gap, std::shared_future<void> predecessor);
  void keep_recording(const CameraSpec& spec);
  void set_recording(const RecordingRules& rules);
  void go_down(CameraStatus::State state, const std::string& problem, const std::string& untrusted_fingerprint = "");

  std::string name_;
  SpecChanges changes_;
  DetectorMaker make_detector_;
  CameraLog& log_;
  std::shared_ptr<media::StreamRecorder> recorder_;
  std::atomic<double> most_effort_ = HUGE_VAL;
  SharedStatus shared_;
  std::string recording_problem_;  ///< Under its mutex.
  StopFlag stop_;
  std::shared_future<void> done_;
};

}  // namespace saccade::live
