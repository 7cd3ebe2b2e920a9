#include <numbers>
#include <random>

#include "saccade/counting/synthetic/scene.h"

namespace saccade::synthetic {

Pose Dance::pose_in(const Box& box, Seconds time) const {
  // Someone standing, in shares of their box, and how far each joint swings: head, then left and right in turn.
  constexpr std::array<UnitPoint, 17> kStanding{{{0.5, 0.08},
                                                 {0.53, 0.06},
                                                 {0.47, 0.06},
                                                 {0.57, 0.07},
                                                 {0.43, 0.07},
                                                 {0.68, 0.2},
                                                 {0.32, 0.2},
                                                 {0.75, 0.36},
                                                 {0.25, 0.36},
                                                 {0.78, 0.5},
                                                 {0.22, 0.5},
                                                 {0.6, 0.52},
                                                 {0.4, 0.52},
                                                 {0.61, 0.74},
                                                 {0.39, 0.74},
                                                 {0.62, 0.95},
                                                 {0.38, 0.95}}};
  constexpr std::array kFreedom{0.2, 0.2, 0.2,  0.2,  0.2, 0.2, 0.2, 0.55, 0.55,
                                1.0, 1.0, 0.15, 0.15, 0.4, 0.4, 0.6, 0.6};
  const double beat = 2 * std::numbers::pi * (time / period);
  const double vigour = reach * box.height() * (0.6 + 0.4 * std::sin(beat / 5.3));
  Pose pose;
  for (size_t joint = 0; joint < pose.size(); ++joint) {
    const double phase = joint < 5 ? 0 : 1.0 * (joint % 2) + (joint < 11 ? 0 : 2);
    const Point swing{0.6 * std::sin(beat + phase), 0.8 * std::cos(beat + phase) + 0.25 * std::sin(3.3 * beat)};
    const Point rest{std::lerp(box.left, box.right, kStanding[joint].x),
                     std::lerp(box.top, box.bottom, kStanding[joint].y)};
    const bool arm = joint >= 7 && joint < 11;
    pose[joint] = {rest + swing * (kFreedom[joint] * vigour * (arm ? 1 : body)), 0.8};
  }
  return pose;
}

namespace {

Actor person(std::mt19937& random) {
  std::uniform_real_distribution<float> share;
  return {.label = kPerson,
          .width_m = 0.65,
          .height_m = 1.55 + 0.35 * share(random),
          .rgb = {share(random), 0.5F * share(random), 0.5F * share(random)}};
}

}  // namespace

Scene square(uint32_t seed, Seconds duration, Seconds headway) {
  std::mt19937 random(seed);
  const auto between = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
  Scene scene{.camera = {.height_m = 7, .tilt_degrees = 18}, .duration = duration};
  for (Seconds start{}; start < duration; start += headway * between(0.1, 1.9)) {
    Actor walker = person(random);
    const double heading = random() % 2 == 0 ? 1 : -1;
    const double speed = between(0.9, 1.8);
    walker.route = {{start, {-14 * heading, between(13, 32)}}};
    while (heading * walker.route.back().place_m.x < 14) {
      const auto [time, place] = walker.route.back();
      const Point leg{heading * between(2, 7), std::max(between(-3, 3), 12 - place.y)};
      walker.route.push_back({time + Seconds(length(leg) / speed), place + leg});
    }
    scene.actors.push_back(walker);
  }
  return scene;
}

Scene dancers(uint32_t seed, Seconds duration) {
  std::mt19937 random(seed);
  const auto between = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
  Scene scene{.camera = {.height_m = 1.2, .tilt_degrees = 3}, .duration = duration};
  const double distance = seed % 4 == 3 ? between(8, 16) : between(3.5, 6);
  const double stride = seed % 2 == 0 ? between(0, 0.02) : between(0.1, 0.3);  // in distances
  for (uint32_t count = seed % 3 == 2 ? 3 : 1; count > 0; --count) {
    Actor dancer = person(random);
    dancer.dance = {Seconds(0.9 * std::pow(5, between(0, 1))), between(0.1, 0.45), std::max(between(-0.7, 1), 0.0)};
    const double home = distance * (count * 0.2 - 0.4);
    for (Seconds time{}; time < duration + 4s; time += Seconds(between(1.5, 4))) {
      dancer.route.push_back({time, {home + distance * between(-stride, stride), distance * between(1, 1 + stride)}});
    }
    scene.actors.push_back(dancer);
  }
  return scene;
}

}  // namespace saccade::synthetic
