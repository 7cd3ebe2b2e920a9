#include "saccade/counting/training/synthetic.h"

#include <format>
#include <random>

#include "saccade/counting/synthetic/scene_detector.h"

namespace saccade::training {

Recording synthetic_recording(sampling::Task task, const sampling::Grid& grid, uint32_t number) {
  constexpr Seconds kLength = 30s;
  constexpr Seconds kLeadIn = 20s;  // a scene starts and ends empty
  constexpr double kRate = 30;
  std::mt19937 random(number);
  const auto between = [&](double least, double most) {
    return least * std::pow(most / least, std::uniform_real_distribution<double>()(random));
  };

  synthetic::Scene scene;
  const Seconds duration = kLength + 2 * kLeadIn;
  if (task == sampling::Task::kPose) {
    scene = synthetic::dancers(number, duration);
  } else if (number % 2 == 0) {
    scene = synthetic::road({number, duration, between(40, 110), Seconds(between(1.5, 8))});
    scene.camera = {.height_m = between(6, 12), .tilt_degrees = between(12, 22), .focal_widths = between(0.7, 1.6)};
  } else {
    scene = synthetic::square(number, duration, Seconds(between(0.8, 3)));
    scene.camera.focal_widths = between(0.7, 1.3);
  }
  scene.camera.frame = {1280, 720};
  const synthetic::Noise noise{.jitter = between(0.015, 0.035),
                               .miss_chance = between(0.02, 0.1),
                               .smallest_pixels = between(6, 9),
                               .lifelike = true};
  synthetic::SceneDetector detector(scene, {"person", "vehicle"}, noise);
  Recording recording(std::format("synthetic {}", number), scene.camera.frame, detector, grid);
  for (int frame = 0; frame < kLength.count() * kRate; ++frame) {
    recording.add({.size = scene.camera.frame, .time = kLeadIn + frame * 1s / kRate}, detector);
    recording.times.back() -= kLeadIn;
  }
  return recording;
}

}  // namespace saccade::training
