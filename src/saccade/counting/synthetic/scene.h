#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/base/frame.h"
#include "saccade/counting/events/site.h"

// A synthetic world whose truth is known: things move over flat ground, in metres, before a pinhole camera.
namespace saccade::synthetic {

/// COCO's labels.
inline constexpr int kPerson = 0;
inline constexpr int kCar = 2;
inline constexpr int kTruck = 7;

struct Waypoint {
  Seconds time{};
  Point place_m;  ///< To the right of the camera, and ahead of it.
};

/// Limbs that swing.
struct Dance {
  Seconds period = 2s;
  double reach = 0.2;  ///< Of the wrists, in body heights.
  double body = 1;     ///< From 0, where only the arms move, to 1.

  /// For someone who would fill `box` if standing still.
  [[nodiscard]] Pose pose_in(const Box& box, Seconds time) const;
};

/// Exists from its first waypoint to its last, and moves evenly between them.
struct Actor {
  std::vector<Waypoint> route;
  int label = kCar;
  double width_m = 1.9;
  double height_m = 1.6;
  std::array<float, 3> rgb{0.8F, 0.1F, 0.1F};
  bool detectable = true;
  std::optional<Dance> dance;  ///< With one, it is detected with a pose.

  [[nodiscard]] std::optional<Point> place_at(Seconds time) const;
};

struct Camera {
  Size frame{640, 360};
  double height_m = 8;
  double tilt_degrees = 15;
  double focal_widths = 1;  ///< Focal length, in frame widths.

  [[nodiscard]] double depth_m(Point place_m) const;
  [[nodiscard]] Point project(Point place_m) const;
};

/// How a detector errs.
struct Noise {
  double jitter = 0.03;  ///< Of each edge, in box sizes.
  double miss_chance = 0.05;
  double confusion = 0.2;       ///< The chance of calling a car a truck, or the reverse.
  double smallest_pixels = 12;  ///< Smaller things are not found.
  bool lifelike =
      false;  ///< Things that are small or partly hidden are found less often, less surely and less exactly.
};

struct Crossings {
  int forward = 0;
  int backward = 0;
};

struct Scene {
  Camera camera;
  Seconds duration = 20s;
  std::vector<Actor> actors;

  /// An actor's box, cut to the frame; nothing while it is out of view.
  [[nodiscard]] std::optional<Box> box_of(const Actor& actor, Seconds time) const;
  /// The same for the same time and seed, best first.
  [[nodiscard]] std::vector<Detection> detect(Seconds time, const Noise& noise = {}, uint32_t seed = 0) const;
  [[nodiscard]] Frame render(Seconds time) const;

  /// Worked out from the routes alone.
  [[nodiscard]] Crossings crossings(const events::Line& line) const;
  /// A calibration from a rectangle on the ground.
  [[nodiscard]] events::Ground ground(const Box& area_m) const;
};

struct Traffic {
  uint32_t seed = 1;
  Seconds duration = 60s;
  double speed_kmh = 60;
  Seconds headway = 3s;  ///< Between vehicles in a lane, on average.
};

/// A straight road with two lanes toward the camera and two away from it, empty at the start and the end.
Scene road(const Traffic& traffic = {});

/// People who wander across the view, either way, one about every `headway`.
Scene square(uint32_t seed, Seconds duration, Seconds headway);

/// One or three people who dance, on the spot or about the floor.
Scene dancers(uint32_t seed, Seconds duration);

}  // namespace saccade::synthetic
