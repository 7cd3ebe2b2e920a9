#include "saccade/testing/pictures.h"

#include "saccade/image/frame_scaler.h"
#include "saccade/media/encoder.h"

namespace saccade::testing {

std::vector<float> rgb_of(const Frame& frame, Size size) {
  std::vector<float> rgb(3 * size.area());
  image::FrameScaler().scale(
      frame, Box::of(frame.size),
      {size, {rgb.data(), &rgb[size.area()], &rgb[2 * size.area()]}, static_cast<size_t>(size.width)});
  return rgb;
}

double difference(const std::vector<float>& a, const std::vector<float>& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b.at(i));
  return sum / a.size();
}

void write_video(const synthetic::Scene& scene, double frames_per_second, const Path& path) {
  const Size size = scene.camera.frame;
  const Seconds step = 1s / frames_per_second;
  media::VideoWriter writer(path, size, frames_per_second);
  image::FrameScaler scaler;
  std::vector<uint32_t> pixels(size.area());
  for (int64_t index = 0; index < std::llround(scene.duration / step); ++index) {
    scaler.render(scene.render(index * step), size, pixels);
    writer.write(pixels, index * step, step);
  }
  writer.finish();
}

}  // namespace saccade::testing
