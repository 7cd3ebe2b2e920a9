#pragma once

#include "saccade/counting/synthetic/scene.h"
#include "saccade/inference/detector.h"

namespace saccade::synthetic {

/// Stands in for a model on a video of the scene, by looking up each frame's time.
class SceneDetector final : public inference::Detector {
 public:
  SceneDetector(Scene scene, const std::vector<std::string>& classes, Noise noise = {});

  /// Noise::smallest_pixels applies to the shrunken picture, each million pixels of which count as one GFLOP.
  Detections detect(const Frame& frame, std::span<const inference::View> views) override;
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

}  // namespace saccade::synthetic
