#include "saccade/counting/stream_analyser.h"

#include <gmock/gmock.h>

#include "saccade/counting/sampling/agreement.h"
#include "saccade/counting/synthetic/scene_detector.h"
#include "saccade/media/decimator.h"

namespace saccade::counting {
namespace {

using sampling::Policy;
using sampling::Task;

const events::Line kLine{"line", {0, 0.6}, {1, 0.6}};

struct Analysed {
  int crossings = 0;
  std::vector<Seconds> detections;
  double gflops = 0;
  std::vector<tracking::TrackUpdate> updates;
};

Analysed analyse(const synthetic::Scene& scene, const Policy& policy, const events::Site& site = {{kLine}},
                 const synthetic::Noise& noise = {}, size_t in_flight = 1) {
  constexpr double kRate = 30;
  synthetic::SceneDetector detector(scene, {"vehicle", "person"}, noise);
  StreamAnalyser analyser({.stream = {policy.predictor.task, scene.camera.frame, kRate, site}, .warnings = false},
                          policy, detector);
  media::Decimator decoder(1s / kRate);
  Analysed analysed;
  const auto take = [&](const FrameResult& result) {
    decoder.set_rate(result.next_demand.frames_per_second);
    if (result.has_tracks()) analysed.updates.push_back(result.tracks);
    if (result.frame && result.analysed) analysed.detections.push_back(result.frame->time);
    analysed.crossings += std::ranges::count(result.events, events::Event::Kind::kCrossing, &events::Event::kind);
  };
  const auto complete_all = [&] {
    while (analyser.in_flight() > 0) take(analyser.complete());
  };
  decoder.set_rate(analyser.demand().frames_per_second);
  for (int64_t index = 0; index < scene.duration.count() * kRate; ++index) {
    if (!decoder.take(index * 1s / kRate)) continue;
    Frame frame = scene.render(index * 1s / kRate);
    frame.index = index;
    analyser.begin(frame);
    if (analyser.in_flight() == in_flight) complete_all();
  }
  complete_all();
  take(analyser.finish());
  analysed.gflops = detector.gflops();
  return analysed;
}

int truth(const synthetic::Scene& scene) { return scene.crossings(kLine).forward + scene.crossings(kLine).backward; }

TEST(StreamAnalyser, FramesInFlightChangeNoCount) {
  synthetic::Scene scene = synthetic::road({.duration = 30s, .speed_kmh = 40, .headway = 4s});
  scene.camera.frame = {480, 270};
  for (const Policy& policy : {Policy::standard(Task::kCount), Policy()}) {
    const Analysed single = analyse(scene, policy), several = analyse(scene, policy, {{kLine}}, {}, 4);
    EXPECT_GT(single.crossings, 3);
    EXPECT_EQ(several.crossings, single.crossings);
    if (!policy.gated()) {
      EXPECT_EQ(several.gflops, single.gflops);
    }
  }
}

TEST(PredictiveSampler, LooksMoreOftenAtFasterTraffic) {
  const synthetic::Scene slow = synthetic::road({.seed = 41, .duration = 60s, .speed_kmh = 12, .headway = 9s});
  const synthetic::Scene fast = synthetic::road({.seed = 42, .duration = 20s, .speed_kmh = 140, .headway = 2s});
  const Analysed crawling = analyse(slow, Policy::standard(Task::kCount));
  const Analysed racing = analyse(fast, Policy::standard(Task::kCount));
  EXPECT_NEAR(crawling.crossings, truth(slow), 1);
  EXPECT_NEAR(racing.crossings, truth(fast), 0.08 * truth(fast));
  EXPECT_GT(racing.detections.size() / fast.duration.count(), 2 * crawling.detections.size() / slow.duration.count());
}

TEST(PredictiveSampler, AHigherTargetCostsMore) {
  const synthetic::Scene scene = synthetic::road({.seed = 43, .duration = 20s});
  Policy modest = Policy::standard(Task::kCount);
  modest.accuracy = 0.6;
  EXPECT_LT(analyse(scene, modest).gflops, 0.8 * analyse(scene, Policy::standard(Task::kCount)).gflops);
}

TEST(PredictiveSampler, SleepsOverParkedCarsAndWakesForAFastNewcomer) {
  synthetic::Scene scene{.duration = 30s};
  EXPECT_LE(analyse(scene, Policy::standard(Task::kCount)).detections.size(), 3U);
  scene.actors = {{.route = {{0s, {-6, 24}}, {30s, {-6, 24}}}}, {.route = {{20.3s, {2, 8}}, {22.3s, {2, 90}}}}};
  const Analysed analysed = analyse(scene, Policy::standard(Task::kCount));
  EXPECT_EQ(analysed.crossings, 1);
  EXPECT_THAT(analysed.detections, ::testing::Each(::testing::AnyOf(
                                       ::testing::Lt(3s), ::testing::AllOf(::testing::Gt(20s), ::testing::Lt(26s)))));
}

TEST(PredictiveSampler, LooksCloserAtANewcomerThatIsTooSmall) {
  synthetic::Scene scene{.camera = {.frame = {1280, 720}}, .duration = 14s};
  scene.actors = {{.route = {{3s, {0, 36}}, {13s, {0, 16}}}, .width_m = 1.2, .height_m = 1.2}};
  const synthetic::Noise dim{.smallest_pixels = 26};
  ASSERT_EQ(analyse(scene, {}, {{kLine}}, dim).crossings, 0);
  EXPECT_EQ(analyse(scene, Policy::standard(Task::kCount), {{kLine}}, dim).crossings, 1);
}

TEST(PredictiveSampler, FollowsFiveHundredObjects) {
  synthetic::Scene scene{.camera = {.frame = {1280, 720}, .height_m = 60, .tilt_degrees = 80}, .duration = 4s};
  for (int row = 0; row < 20; ++row) {
    for (int column = 0; column < 25; ++column) {
      const Point start{-25.0 + 2 * column, -2.0 + 1.4 * row};
      scene.actors.push_back({.route = {{0s, start}, {4s, start + Point{2, 0}}}, .width_m = 1, .height_m = 0.9});
    }
  }
  const Analysed analysed =
      analyse(scene, Policy::standard(Task::kCount), {}, {.miss_chance = 0, .smallest_pixels = 1});
  EXPECT_NEAR(analysed.updates.back().ended.size(), 500, 25);
}

TEST(PredictiveSampler, FollowsDancersBetterThanALowRateAndForLessThanEveryFrame) {
  constexpr int kScenes = 4;
  double gain = 0;
  double work = 0;
  for (int seed = 100; seed < 100 + kScenes; ++seed) {
    const synthetic::Scene scene = synthetic::dancers(seed, 12s);
    const Analysed every_frame = analyse(scene, {.fixed = {360, 30}, .predictor = {.task = Task::kPose}}, {});
    const auto similarity = [&](const Analysed& analysed) {
      const sampling::Mark mark = sum(sampling::mark_poses(every_frame.updates, analysed.updates));
      return mark.earned / mark.possible;
    };
    const Analysed adapted = analyse(scene, Policy::standard(Task::kPose), {});
    gain +=
        similarity(adapted) - similarity(analyse(scene, {.fixed = {360, 1}, .predictor = {.task = Task::kPose}}, {}));
    work += adapted.gflops / every_frame.gflops;
  }
  EXPECT_GT(gain / kScenes, 0.05);
  EXPECT_LT(work / kScenes, 0.5);
}

TEST(ProfilingSampler, TriesEverythingForTwoSecondsInThirty) {
  const synthetic::Scene scene = synthetic::road({.seed = 44, .duration = 40s, .speed_kmh = 30});
  Policy policy = Policy::standard(Task::kCount);
  policy.mode = Policy::Mode::kProfile;
  const Analysed analysed = analyse(scene, policy);
  const auto detections = [&](Seconds from) {
    return std::ranges::count_if(analysed.detections, [&](Seconds time) { return time >= from && time < from + 2s; });
  };
  EXPECT_NEAR(detections(0s), 60, 1);
  EXPECT_LE(detections(10s), 20);
  EXPECT_NEAR(detections(30s), 60, 1);
  EXPECT_NEAR(analysed.crossings, truth(scene), 0.08 * truth(scene));
}

}  // namespace
}  // namespace saccade::counting
