#include "saccade/counting/synthetic/scene_detector.h"

namespace saccade::synthetic {

SceneDetector::SceneDetector(Scene scene, const std::vector<std::string>& classes, Noise noise)
    : scene_(std::move(scene)),
      noise_(noise),
      traits_{"scene", "none", inference::choose_classes(inference::coco_classes(), classes), 0.35} {}

SceneDetector::Detections SceneDetector::detect(const Frame& frame, std::span<const inference::View> views) {
  Detections all;
  for (const auto& [region, shorter_side, focus] : views) {
    Noise noise = noise_;
    noise.smallest_pixels *= std::max(1.0, std::min(region.width(), region.height()) / shorter_side);
    gflops_ += seen_size(region.size(), shorter_side).area() / 1e6;
    std::vector<Detection>& found = all.emplace_back(scene_.detect(frame.time, noise, shorter_side));
    for (Detection& detection : found) detection.box = intersection(detection.box, region);
    std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
  }
  return all;
}

}  // namespace saccade::synthetic
