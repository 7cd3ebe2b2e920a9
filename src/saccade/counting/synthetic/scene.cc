#include "saccade/counting/synthetic/scene.h"

#include <algorithm>
#include <numbers>
#include <random>

#include "saccade/counting/synthetic/picture.h"

namespace saccade::synthetic {
namespace {

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// From 0 to 1: how easy an object is to see, for its size and for those in front of it.
double clarity(const Box& box, std::span<const Box> all, const Noise& noise) {
  double hidden = 0;
  for (const Box& other : all) hidden = std::max(hidden, other.bottom > box.bottom ? coverage(box, other) : 0);
  return std::clamp(std::log2(box.scale() / noise.smallest_pixels), 0.0, 1.0) * std::clamp(1.6 - 2 * hidden, 0.0, 1.0);
}

}  // namespace

std::optional<Point> Actor::place_at(Seconds time) const {
  if (time < route.front().time || time > route.back().time) return std::nullopt;
  const auto next = std::ranges::lower_bound(route.begin() + 1, route.end(), time, {}, &Waypoint::time);
  const Waypoint& last = *std::prev(next);
  return lerp(last.place_m, next->place_m, (time - last.time) / (next->time - last.time));
}

double Camera::depth_m(Point place_m) const {
  return place_m.y * std::cos(radians(tilt_degrees)) + height_m * std::sin(radians(tilt_degrees));
}

Point Camera::project(Point place_m) const {
  const double below = height_m * std::cos(radians(tilt_degrees)) - place_m.y * std::sin(radians(tilt_degrees));
  return Box::of(frame).centre() + Point{place_m.x, below} * (focal_widths * frame.width / depth_m(place_m));
}

std::optional<Box> Scene::box_of(const Actor& actor, Seconds time) const {
  const std::optional<Point> place = actor.place_at(time);
  if (!place) return std::nullopt;
  const double pixels_per_m = camera.focal_widths * camera.frame.width / camera.depth_m(*place);
  const double height = actor.height_m * pixels_per_m;
  const Box whole = Box::around(camera.project(*place) - Point{0, height / 2}, actor.width_m * pixels_per_m, height);
  constexpr double kLeastVisible = 0.4;
  if (coverage(whole, Box::of(camera.frame)) < kLeastVisible) return std::nullopt;
  return intersection(whole, Box::of(camera.frame));
}

std::vector<Detection> Scene::detect(Seconds time, const Noise& noise, uint32_t seed) const {
  std::seed_seq seeds{seed, static_cast<uint32_t>(std::llround(time / 1ms))};
  std::mt19937 random(seeds);
  std::uniform_real_distribution<double> chance;
  std::normal_distribution<double> normal;
  std::vector<Box> all;
  for (const Actor& actor : actors) {
    if (const auto box = noise.lifelike ? box_of(actor, time) : std::nullopt) all.push_back(*box);
  }
  std::vector<Detection> found;
  for (const Actor& actor : actors) {
    std::optional<Box> box = box_of(actor, time);
    if (!box || !actor.detectable || box->scale() < noise.smallest_pixels) continue;
    const double clear = noise.lifelike ? clarity(*box, all, noise) : 1;
    if (chance(random) < 1 - (1 - noise.miss_chance) * clear) continue;
    const double spread = noise.jitter * box->scale() * (2 - clear);
    std::optional<Pose> pose = actor.dance ? std::optional(actor.dance->pose_in(*box, time)) : std::nullopt;
    for (size_t joint = 0; pose && joint < pose->size(); ++joint) {
      Point& place = (*pose)[joint].place;
      box = hull(*box, Box::around(place, 0, 0));
      place = place + Point{normal(random), normal(random)} * (0.4 * spread);
    }
    for (double* edge : {&box->left, &box->top, &box->right, &box->bottom}) *edge += spread * normal(random);
    const bool vehicle = actor.label == kCar || actor.label == kTruck;
    const auto [r, g, b] = actor.rgb;
    const Detection detection{
        .box = intersection(*box, Box::of(camera.frame)),
        .score = (0.5 + 0.4 * chance(random)) * (0.3 + 0.7 * clear),
        .label = vehicle && chance(random) < noise.confusion ? kCar + kTruck - actor.label : actor.label,
        .family = vehicle ? kCar : actor.label,
        .appearance = Appearance{r, g, b, r, g, b},
        .pose = pose ? std::make_shared<Pose>(*pose) : nullptr};
    if (!detection.box.empty()) found.push_back(detection);
  }
  std::ranges::sort(found, std::greater(), &Detection::score);
  return found;
}

Frame Scene::render(Seconds time) const {
  Picture picture(camera.frame, {0.4F, 0.4F, 0.42F});
  std::vector<std::pair<Box, const Actor*>> shown;
  for (const Actor& actor : actors) {
    if (const auto box = box_of(actor, time)) shown.emplace_back(*box, &actor);
  }
  std::ranges::sort(shown, {}, [](const auto& entry) { return entry.first.bottom; });
  for (const auto& [box, actor] : shown) picture.fill(box, actor->rgb);
  Frame frame = picture.frame();
  frame.time = time;
  return frame;
}

Crossings Scene::crossings(const events::Line& line) const {
  const Point from = line.from.in(camera.frame);
  const Point to = line.to.in(camera.frame);
  Crossings result;
  for (const Actor& actor : actors) {
    // A straight leg on the ground is straight in the picture too.
    for (size_t i = 1; i < actor.route.size() && actor.route[i - 1].time < duration; ++i) {
      const Point a = camera.project(actor.route[i - 1].place_m);
      const Point b = camera.project(actor.place_at(std::min(actor.route[i].time, duration)).value());
      const bool ends_right = cross(to - from, b - from) > 0;
      if ((cross(to - from, a - from) > 0) != ends_right && cross(b - a, from - a) * cross(b - a, to - a) < 0) {
        ++(ends_right ? result.forward : result.backward);
      }
    }
  }
  return result;
}

events::Ground Scene::ground(const Box& area_m) const {
  const auto seen = [&](double x, double y) {
    const Point pixel = camera.project({x, y});
    return UnitPoint{pixel.x / camera.frame.width, pixel.y / camera.frame.height};
  };
  return {{seen(area_m.left, area_m.top), seen(area_m.right, area_m.top), seen(area_m.right, area_m.bottom),
           seen(area_m.left, area_m.bottom)},
          area_m.width(),
          area_m.height()};
}

Scene road(const Traffic& traffic) {
  constexpr double kNear = 5;
  constexpr double kFar = 110;
  std::mt19937 random(traffic.seed);
  std::uniform_real_distribution<float> share;
  Scene scene{.duration = traffic.duration};
  for (const double lane : {-5.5, -2.0, 2.0, 5.5}) {
    const Seconds crossing((kFar - kNear) / (traffic.speed_kmh / 3.6 * (0.9 + 0.2 * share(random))));
    for (Seconds start = traffic.headway * share(random); start + crossing < traffic.duration;
         start += traffic.headway * (0.5 + share(random))) {
      Actor actor{
          .route = {{start, {lane, lane < 0 ? kFar : kNear}}, {start + crossing, {lane, lane < 0 ? kNear : kFar}}},
          .rgb = {share(random), share(random), share(random) < 0.5F ? 0.1F : 0.9F}};
      if (share(random) < 0.15F) std::tie(actor.label, actor.width_m, actor.height_m) = std::tuple(kTruck, 2.5, 3.2);
      scene.actors.push_back(actor);
    }
  }
  return scene;
}

}  // namespace saccade::synthetic
