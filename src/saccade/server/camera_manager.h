#pragma once

#include "saccade/counting/live/camera.h"
#include "saccade/fleet/helper_pool.h"
#include "saccade/server/settings.h"

namespace saccade::server {

/// The running cameras, on one inference service and under one governor. For any thread.
class CameraManager {
 public:
  /// Takes the settings of inference and the models. The log, and the fleet if there is one, must outlive it.
  CameraManager(const Settings& settings, live::CameraLog& camera_log, fleet::Service* fleet);
  ~CameraManager();

  /// Starts, restarts and stops cameras to match. Those that need no new connection run on.
  void apply(const std::vector<CameraSettings>& wanted);
  /// Every Governor::kPeriod.
  void govern();

  using Camera = std::shared_ptr<live::Camera>;
  [[nodiscard]] std::vector<Camera> cameras() const;
  /// Null if there is none.
  [[nodiscard]] Camera find(const std::string& name) const;
  [[nodiscard]] live::Governor::Summary load() const;
  [[nodiscard]] fleet::HelperPool& helpers() const { return *helpers_; }
  [[nodiscard]] Seconds engine_busy() const { return inference_->busy(); }

 private:
  struct Entry {
    std::string fingerprint, connection;
    std::shared_ptr<live::Camera> camera;
  };
  struct Totals {
    Seconds time{}, cpu{}, engine{}, engine_cpu{};
  };

  [[nodiscard]] live::DetectorMaker detector_maker(const CameraSettings& camera) const;
  std::shared_ptr<live::Camera> start(const CameraSettings& camera, std::string after_gap,
                                      const live::Camera* predecessor = nullptr) const;

  fleet::Service* fleet_;
  live::CameraLog& camera_log_;
  std::optional<inference::Model> detector_;
  inference::Model pose_model_;
  inference::ServiceOptions engine_;
  bool early_exit_;
  double cpus_;
  std::shared_ptr<inference::InferenceService> inference_;
  std::shared_ptr<fleet::HelperPool> helpers_;
  mutable std::mutex mutex_;
  std::vector<Entry> running_;
  std::vector<std::shared_ptr<live::Camera>> stopping_;  ///< One that hangs must hold up nothing.
  bool started_ = false;
  live::Governor governor_;
  Totals totals_;
  int64_t dropped_ = 0;
};

/// Empty unless it is overloaded.
std::string overload_warning(live::Governor::State state);

}  // namespace saccade::server
