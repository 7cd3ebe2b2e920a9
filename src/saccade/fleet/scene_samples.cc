#include "saccade/fleet/scene_samples.h"

#include <random>

#include "saccade/base/error.h"
#include "saccade/image/frame_scaler.h"
#include "saccade/inference/scene_network.h"
#include "saccade/media/encoder.h"
#include "saccade/media/video_reader.h"

namespace saccade::fleet {
namespace {

std::vector<int> scene_labels(const std::vector<Detection>& found, const Box& crop,
                              const inference::Detector::Traits& traits) {
  constexpr int kMany = 4;  // objects, from which a scene counts as busy
  int people = 0, vehicles = 0;
  for (const Detection& detection : found) {
    const Box inside = intersection(detection.box, crop);
    if (detection.score < traits.confidence || inside.empty() ||
        inside.area() < std::min(detection.box.area(), crop.area()) / 2)
      continue;
    const std::string& name = traits.classes.names[detection.label];
    people += name == "person" ? 1 : 0;
    vehicles += inference::is_vehicle(name) ? 1 : 0;
  }
  return {std::min(people, 1), std::min(vehicles, 1), people + vehicles >= kMany ? 2 : std::min(people + vehicles, 1)};
}

Box random_crop(Size frame, std::mt19937& random) {
  constexpr double kSmallest = 0.35, kLargest = 0.85;  // of the frame's side: objects stay visible, and labels vary
  std::uniform_real_distribution<double> share;
  const double side = std::lerp(kSmallest, kLargest, share(random));
  const Box crop{0, 0, side * frame.width, side * frame.height};
  return crop.moved({share(random) * (frame.width - crop.right), share(random) * (frame.height - crop.bottom)});
}

}  // namespace

std::vector<inference::Task> scene_tasks() {
  return {{"people", {"none", "some"}}, {"vehicles", {"none", "some"}}, {"busy", {"empty", "few", "many"}}};
}

std::vector<SceneSample> scene_samples(const std::string& file, size_t number, inference::Detector& detector,
                                       const Context& context) {
  constexpr Seconds kLongest = 10min;
  constexpr double kFrames = 50;  // of each file; more would be near copies
  constexpr int kViews = 5, kDetectorSide = 480;
  media::VideoReader reader(file, {.stop = context.stop});
  reader.set_demand(
      {kFrames / std::clamp<Seconds>(reader.info().header_duration.value_or(1min), 10s, kLongest).count()});
  std::mt19937 random(number);
  image::FrameScaler scaler;
  std::vector<uint32_t> pixels(inference::kSceneSize.area());
  std::vector<SceneSample> samples;
  for (std::optional<Frame> frame; (frame = reader.next()) && frame->time < kLongest;) {
    const std::vector<Detection> found = detector.detect_in(*frame, {Box::of(frame->size), kDetectorSide});
    for (int view = 0; view < kViews; ++view) {
      const Box crop = view == 0 ? Box::of(frame->size) : random_crop(frame->size, random);
      scaler.render(*frame, inference::kSceneSize, pixels, crop);
      samples.push_back({media::jpeg_of(pixels, inference::kSceneSize),
                         media::coarse_jpeg_of(pixels, inference::kSceneSize),
                         scene_labels(found, crop, detector.traits()), number});
    }
  }
  if (context.stopped()) throw Error("interrupted");
  return samples;
}

}  // namespace saccade::fleet
