#pragma once

#include "saccade/base/stop.h"
#include "saccade/engine/task_engine.h"
#include "saccade/live/camera_spec.h"
#include "saccade/live/camera_status.h"

namespace saccade::live {

/// What all cameras share.
struct Rig {
  /// Called on the camera's thread. It may take long, and throw.
  using DetectorMaker =
      std::function<std::unique_ptr<models::Detector>(const CameraSpec&, const models::Workshop&, const StopFlag&)>;

  engine::TaskEngine& engine;
  Journal& journal;
  DetectorMaker make_detector;
  std::shared_ptr<models::ModelPool> pool = std::make_shared<models::ModelPool>(64);
  std::atomic<double> most_effort = HUGE_VAL;
};

/// Watches one camera on a thread of its own, and connects again whenever it must. Nothing that befalls it throws.
class Camera {
 public:
  /// `after_gap` is why it was not watched until now. The rig must outlive it. A `predecessor` lends its last picture,
  /// and must have stopped before this one connects.
  Camera(CameraSpec spec, Rig& rig, std::string after_gap, const Camera* predecessor = nullptr);
  ~Camera();

  /// Returns at once. The destructor waits.
  void stop() { stop_.request(); }
  /// Ready once it has stopped and told the journal all.
  [[nodiscard]] const std::shared_future<void>& done() const { return done_; }
  [[nodiscard]] const CameraSpec& spec() const { return spec_; }
  [[nodiscard]] CameraStatus status() const;
  [[nodiscard]] std::deque<Stretch> recent() const;

 private:
  void keep_watching(std::string after_gap, std::shared_future<void> predecessor);
  void go_down(CameraStatus::State state, const std::string& problem, const std::string& untrusted_fingerprint = "");

  CameraSpec spec_;
  Rig& rig_;
  Noticeboard board_;
  StopFlag stop_;
  std::shared_future<void> done_;
};

}  // namespace saccade::live
