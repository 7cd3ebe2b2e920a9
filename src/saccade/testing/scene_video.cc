#include "saccade/testing/scene_video.h"

#include "saccade/kernels/frame_scaler.h"
#include "saccade/media/encoder.h"

namespace saccade::testing {

void write_video(const Scene& scene, double frames_per_second, const Path& path) {
  const Size size = scene.camera.frame;
  const Seconds step = 1s / frames_per_second;
  media::VideoWriter writer(path, size, frames_per_second);
  kernels::FrameScaler scaler;
  std::vector<uint32_t> pixels(size.area());
  for (int64_t index = 0; index < std::llround(scene.duration / step); ++index) {
    scaler.render(scene.render(index * step), size, pixels);
    writer.write(pixels, index * step, step);
  }
  writer.finish();
}

SceneDetector::SceneDetector(Scene scene, const std::vector<std::string>& classes, Noise noise)
    : scene_(std::move(scene)),
      noise_(noise),
      traits_{"scene", "none", models::choose_classes(models::coco_classes(), classes), 0.35} {}

std::vector<Detection> SceneDetector::detect(const Frame& frame, const Box& region, int shorter_side) {
  Noise noise = noise_;
  noise.smallest_pixels *= std::max(1.0, std::min(region.width(), region.height()) / shorter_side);
  gflops_ += seen_size(region.size(), shorter_side).area() / 1e6;
  std::vector<Detection> found = scene_.detect(frame.time, noise, shorter_side);
  for (Detection& detection : found) detection.box = intersection(detection.box, region);
  std::erase_if(found, [](const Detection& detection) { return detection.box.empty(); });
  return found;
}

}  // namespace saccade::testing
