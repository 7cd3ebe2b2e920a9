#pragma once

#include "saccade/base/files.h"
#include "saccade/models/detector.h"
#include "saccade/testing/scene.h"

namespace saccade::testing {

void write_video(const Scene& scene, double frames_per_second, const Path& path);

/// Stands in for a model on a video of the scene, by looking up each frame's time.
class SceneDetector final : public models::Detector {
 public:
  SceneDetector(Scene scene, const std::vector<std::string>& classes, Noise noise = {});

  /// Noise::smallest_pixels applies to the shrunken picture, each million pixels of which count as one GFLOP.
  std::vector<Detection> detect(const Frame& frame, const Box& region, int shorter_side) override;
  [[nodiscard]] Size seen_size(Size picture, int shorter_side) const override {
    return scaled(picture, std::min(1.0, 1.0 * shorter_side / picture.shorter()));
  }
  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] double gflops() const override { return gflops_; }

 private:
  Scene scene_;
  Noise noise_;
  Traits traits_;
  double gflops_ = 0;
};

}  // namespace saccade::testing
