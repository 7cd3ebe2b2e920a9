#include <gmock/gmock.h>

#include "saccade/adapt/agreement.h"
#include "saccade/adapt/policy.h"
#include "saccade/analytics/analyst.h"
#include "saccade/media/sampler.h"
#include "saccade/testing/scene_video.h"

namespace saccade::adapt {
namespace {

const analytics::Line kLine{"line", {0, 0.6}, {1, 0.6}};

struct Watched {
  int crossings = 0;
  std::vector<Seconds> looks;
  double gflops = 0;
  std::vector<tracking::TrackUpdate> updates;
};

Watched watch(const testing::Scene& scene, const Policy& policy, const analytics::Site& site = {{kLine}},
              const testing::Noise& noise = {}) {
  constexpr double kRate = 30;
  testing::SceneDetector detector(scene, {"vehicle", "person"}, noise);
  ThumbnailSensor sensor;
  kernels::FrameScaler scaler;
  const auto gaze = make_gaze(policy, {policy.predictor.task, scene.camera.frame, kRate, site}, detector, sensor);
  analytics::Analyst analyst(site, scene.camera.frame);
  media::Sampler sampler(1s / kRate);
  Watched watched;
  const auto take = [&](const tracking::TrackUpdate& update) {
    watched.updates.push_back(update);
    watched.crossings +=
        std::ranges::count(analyst.update(update), analytics::Event::Kind::kCrossing, &analytics::Event::kind);
  };
  for (int64_t index = 0; index < scene.duration.count() * kRate; ++index) {
    sampler.set_rate(gaze->watch_rate());
    if (!sampler.take(index * 1s / kRate)) continue;
    Frame frame = scene.render(index * 1s / kRate);
    frame.index = index;
    sensor.see(analytics::Thumbnail::of(frame, scaler));
    const std::optional<Glance> glance = gaze->look(frame, false);
    if (glance) take(glance->tracks);
    if (glance && !glance->repeated) watched.looks.push_back(frame.time);
  }
  take(gaze->finish());
  watched.gflops = detector.gflops();
  return watched;
}

int truth(const testing::Scene& scene) { return scene.crossings(kLine).forward + scene.crossings(kLine).backward; }

TEST(PredictiveGaze, LooksMoreOftenAtFasterTraffic) {
  const testing::Scene slow = testing::road({.seed = 41, .duration = 60s, .speed_kmh = 12, .headway = 9s});
  const testing::Scene fast = testing::road({.seed = 42, .duration = 20s, .speed_kmh = 140, .headway = 2s});
  const Watched crawling = watch(slow, Policy::standard(Task::kCount));
  const Watched racing = watch(fast, Policy::standard(Task::kCount));
  EXPECT_NEAR(crawling.crossings, truth(slow), 1);
  EXPECT_NEAR(racing.crossings, truth(fast), 0.08 * truth(fast));
  EXPECT_GT(racing.looks.size() / fast.duration.count(), 2 * crawling.looks.size() / slow.duration.count());
}

TEST(PredictiveGaze, AHigherTargetCostsMore) {
  const testing::Scene scene = testing::road({.seed = 43, .duration = 20s});
  Policy modest = Policy::standard(Task::kCount);
  modest.accuracy = 0.6;
  EXPECT_LT(watch(scene, modest).gflops, 0.8 * watch(scene, Policy::standard(Task::kCount)).gflops);
}

TEST(PredictiveGaze, SleepsOverParkedCarsAndWakesForAFastNewcomer) {
  testing::Scene scene{.duration = 30s};
  EXPECT_LE(watch(scene, Policy::standard(Task::kCount)).looks.size(), 3U);
  scene.actors = {{.route = {{0s, {-6, 24}}, {30s, {-6, 24}}}}, {.route = {{20.3s, {2, 8}}, {22.3s, {2, 90}}}}};
  const Watched watched = watch(scene, Policy::standard(Task::kCount));
  EXPECT_EQ(watched.crossings, 1);
  EXPECT_THAT(watched.looks, ::testing::Each(::testing::AnyOf(
                                 ::testing::Lt(3s), ::testing::AllOf(::testing::Gt(20s), ::testing::Lt(26s)))));
}

TEST(PredictiveGaze, LooksCloserAtANewcomerThatIsTooSmall) {
  testing::Scene scene{.camera = {.frame = {1280, 720}}, .duration = 14s};
  scene.actors = {{.route = {{3s, {0, 36}}, {13s, {0, 16}}}, .width_m = 1.2, .height_m = 1.2}};
  const testing::Noise dim{.smallest_pixels = 26};
  ASSERT_EQ(watch(scene, {}, {{kLine}}, dim).crossings, 0);
  EXPECT_EQ(watch(scene, Policy::standard(Task::kCount), {{kLine}}, dim).crossings, 1);
}

TEST(PredictiveGaze, FollowsFiveHundredObjects) {
  testing::Scene scene{.camera = {.frame = {1280, 720}, .height_m = 60, .tilt_degrees = 80}, .duration = 4s};
  for (int row = 0; row < 20; ++row) {
    for (int column = 0; column < 25; ++column) {
      const Point start{-25.0 + 2 * column, -2.0 + 1.4 * row};
      scene.actors.push_back({.route = {{0s, start}, {4s, start + Point{2, 0}}}, .width_m = 1, .height_m = 0.9});
    }
  }
  const Watched watched = watch(scene, Policy::standard(Task::kCount), {}, {.miss_chance = 0, .smallest_pixels = 1});
  EXPECT_NEAR(watched.updates.back().ended.size(), 500, 25);
}

TEST(PredictiveGaze, FollowsDancersBetterThanALowRateAndForLessThanEveryFrame) {
  constexpr int kScenes = 4;
  double gain = 0;
  double work = 0;
  for (int seed = 100; seed < 100 + kScenes; ++seed) {
    const testing::Scene scene = testing::dancers(seed, 12s);
    const Watched every_frame = watch(scene, {.fixed = {360, 30}}, {});
    const auto similarity = [&](const Watched& watched) {
      const Mark mark = sum(mark_poses(every_frame.updates, watched.updates));
      return mark.earned / mark.possible;
    };
    const Watched adapted = watch(scene, Policy::standard(Task::kPose), {});
    gain += similarity(adapted) - similarity(watch(scene, {.fixed = {360, 1}}, {}));
    work += adapted.gflops / every_frame.gflops;
  }
  EXPECT_GT(gain / kScenes, 0.05);
  EXPECT_LT(work / kScenes, 0.5);
}

TEST(ProfilingGaze, TriesEverythingForTwoSecondsInThirty) {
  const testing::Scene scene = testing::road({.seed = 44, .duration = 40s, .speed_kmh = 30});
  Policy policy = Policy::standard(Task::kCount);
  policy.mode = Policy::Mode::kProfile;
  const Watched watched = watch(scene, policy);
  const auto looks = [&](Seconds from) {
    return std::ranges::count_if(watched.looks, [&](Seconds time) { return time >= from && time < from + 2s; });
  };
  EXPECT_NEAR(looks(0s), 60, 1);
  EXPECT_LE(looks(10s), 20);
  EXPECT_NEAR(looks(30s), 60, 1);
  EXPECT_NEAR(watched.crossings, truth(scene), 0.08 * truth(scene));
}

TEST(Region, HoldsTheLineAndGrowsForLargeObjects) {
  const testing::SceneDetector detector({}, {});
  Region region({.frame = {1280, 720}, .site = {{{"", {0.4, 0.7}, {0.6, 0.7}}}}});
  const Box truck{500, 100, 800, 510};
  EXPECT_LT(region.view(detector, 240).box.area(), 0.45 * 1280 * 720);
  EXPECT_LT(coverage(truck, region.box()), 0.7);
  region.notice(0s, truck);
  EXPECT_EQ(coverage(truck, region.box()), 1);
}

TEST(Features, DoNotDependOnTheSourcesSizeOrRate) {
  const auto features = [](double zoom, int rate) {
    FeatureWindow window(scaled({640, 360}, zoom));
    Movers movers;
    for (int frame = 0; frame <= rate; ++frame) {
      const tracking::Moment at{frame * 1.0s / rate, frame};
      const double t = at.time.count();
      const auto seen = [&](tracking::TrackId id, Point centre) {
        return tracking::Sighting{id, at, Box::around(centre * zoom, 40 * zoom, 40 * zoom)};
      };
      const auto moving = movers.update({at, {seen(1, {100 + 80 * t, 100}), seen(2, {300 + 80 * t, 200})}});
      if (frame > 0) window.add(moving, 0);
    }
    return window.close({240, 5});
  };
  EXPECT_NEAR(top_speed(features(1, 10)), 2, 1e-4);
  EXPECT_THAT(features(3, 30), ::testing::Pointwise(::testing::FloatNear(1e-3F), features(1, 10)));
}

}  // namespace
}  // namespace saccade::adapt
