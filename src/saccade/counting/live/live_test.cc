#include <gmock/gmock.h>

#include "saccade/counting/live/camera.h"
#include "saccade/counting/live/coverage.h"
#include "saccade/counting/live/governor.h"
#include "saccade/counting/live/stream_choice.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::live {
namespace {

using ::testing::ElementsAre;

/// A cheap camera and a costly one on one CPU, each of which takes all the effort that it is allowed.
struct GovernedMachine {
  void run(Seconds time, Seconds delay = 0s, bool dropped = false) {
    for (; time > Governor::kPeriod / 2; time -= Governor::kPeriod) {
      std::vector<CameraLoad> cameras;
      double gflops = 0;
      for (const sampling::Configuration& wish : {cheap, costly}) {
        const double effort = std::min(wish.effort(), governor.most_effort());
        const double effort_seconds = effort * Governor::kPeriod.count();
        cameras.push_back(
            {std::to_string(cameras.size()), delay, {100, effort / 1e4}, wish, effort_seconds / 1e5, effort_seconds});
        gflops += cameras.back().gflops;
      }
      const Seconds engine = gflops * seconds_a_gflop, cpu = engine + 0.1 * Governor::kPeriod;
      busy = cpu / Governor::kPeriod;
      governor.update(cameras, {Governor::kPeriod, cpu, engine}, busy, dropped);
    }
  }
  Governor governor;
  Seconds seconds_a_gflop = 1.24ms;
  sampling::Configuration cheap{240, 5}, costly{720, 15};
  double busy = 0;
};

TEST(Governor, LowersTheDearestFirstAndRelentsWhenTheDelayIsGone) {
  GovernedMachine machine;
  const Governor& governor = machine.governor;
  machine.run(0.4s, 1s);
  machine.run(10s);
  EXPECT_EQ(governor.most_effort(), HUGE_VAL);
  EXPECT_NEAR(governor.summary().room.value(), 5, 1);
  machine.run(2s, 1s);
  EXPECT_EQ(governor.summary().state, Governor::State::kLowering);
  EXPECT_THAT(governor.most_effort(),
              ::testing::AllOf(::testing::Gt(machine.cheap.effort()), ::testing::Lt(machine.costly.effort() / 2)));
  EXPECT_EQ(governor.summary().room, 0);
  machine.run(100s, 3s, true);
  EXPECT_EQ(governor.summary().state, Governor::State::kDropping);
  EXPECT_EQ(governor.most_effort(), (sampling::Configuration{240, 2}.effort()));
  machine.run(120s);
  EXPECT_EQ(governor.summary().state, Governor::State::kFine);
  EXPECT_EQ(governor.most_effort(), HUGE_VAL);
}

TEST(Governor, LowersBeforeAnyPacketWaitsAndRelentsAtOnce) {
  for (const Governor::Mode mode : {Governor::Mode::kForecast, Governor::Mode::kReact}) {
    GovernedMachine machine{Governor(mode), 25ms, {240, 5}, {360, 5}};
    machine.run(10s);
    EXPECT_EQ(machine.governor.most_effort(), HUGE_VAL);
    machine.costly = {720, 15};
    machine.run(2 * Governor::kPeriod);
    if (mode == Governor::Mode::kReact) {
      EXPECT_GT(machine.busy, 2);
      continue;
    }
    EXPECT_THAT(machine.busy, ::testing::AllOf(::testing::Gt(0.7), ::testing::Lt(1.1)));
    EXPECT_GT(machine.governor.most_effort(), machine.cheap.effort());
    machine.costly = {360, 5};
    machine.run(Governor::kPeriod);
    EXPECT_EQ(machine.governor.most_effort(), HUGE_VAL);
  }
}

TEST(Coverage, PutsDownOnlyWatchedTimeAndNamesEachGap) {
  Coverage coverage("a", "new");
  std::vector<CoveredSpan> stretches;
  const auto watch = [&](int from, int until, int64_t dropped, Seconds clock = 1000s) {
    for (Seconds time = from * 1s; time < until * 1s - 0.01s; time += 0.2s) {
      if (auto done = coverage.add({time, clock + time, {240, 5}, 0.1s, {}, dropped})) stretches.push_back(*done);
    }
  };
  watch(0, 10, 0);
  watch(12, 20, 50);
  watch(30, 40, 50);
  watch(40, 50, 50, 5000s);
  stretches.push_back(coverage.finish());
  Seconds watched{};
  std::vector<std::string> gaps;
  for (const CoveredSpan& stretch : stretches) {
    watched += stretch.effort.watched;
    if (!stretch.after_gap.empty()) gaps.push_back(stretch.after_gap);
  }
  EXPECT_NEAR(watched.count(), 38 - 4 * 0.2, 0.01);
  EXPECT_THAT(gaps, ElementsAre("new", "frames were dropped under overload", "the camera sent no frames",
                                "the clock was changed"));
  EXPECT_NEAR(coverage.unix_time_of(45s).count(), 5045, 0.01);
}

TEST(StreamChoice, TakesTheSubstreamWhileItSufficesAndChecksNowAndThen) {
  StreamChoice choice;
  Seconds now{};
  const auto want = [&](int side, Seconds time) {
    for (const Seconds end = now + time; now < end; now += 0.2s) choice.note(now, side);
  };
  want(240, 5s);
  EXPECT_FALSE(choice.prefers_substream(false, 360));
  want(240, 15s);
  EXPECT_TRUE(choice.prefers_substream(false, 360));
  EXPECT_FALSE(choice.prefers_substream(false, 180));
  choice.hold(5s);
  want(480, 4s);
  want(240, 2s);
  EXPECT_TRUE(choice.prefers_substream(true, 360));
  want(480, 10s);
  EXPECT_FALSE(choice.prefers_substream(true, 360));
  want(240, 11min);
  EXPECT_FALSE(choice.prefers_substream(true, 360));
}

class RecordingLog final : public CameraLog {
 public:
  void add(CameraEvent camera_event) override {
    const std::scoped_lock lock(mutex_);
    ++kinds[camera_event.camera + " " + camera_event.kind];
  }
  void add(const CoveredSpan& /*stretch*/) override {}
  void add(const std::string& /*camera*/, const Analysis& /*analysis*/) override {}
  void add(Layout /*layout*/) override {}
  void add(TrackChunk /*chunk*/) override {}
  void add(Anchor /*anchor*/) override {}
  Anchor anchor_of(const std::string& camera) override { return {camera}; }
  std::shared_ptr<media::StreamRecorder> recorder_for(const std::string& /*camera*/) override {
    return std::make_shared<media::StreamRecorder>();
  }

  std::map<std::string, int> kinds;

 private:
  std::mutex mutex_;
};

/// So that a replayed file is never early.
class RacingClock final : public Clock {
 public:
  [[nodiscard]] Seconds now() const override { return 1000 * real_clock().now(); }
};

TEST(Camera, CountsASyntheticRoadBesideACameraThatFails) {
  const testing::Scratch folder;
  const synthetic::Scene scene = synthetic::road({.duration = 20s});
  testing::write_video(scene, 10, folder / "road.mp4");
  const RacingClock clock;
  RecordingLog log;
  const DetectorMaker detector = [&](auto&...) {
    return std::make_unique<synthetic::SceneDetector>(scene, std::vector<std::string>());
  };
  CameraSpec spec{.name = "road", .source = folder / "road.mp4"};
  spec.reading = {.clock = &clock, .patience = 24h, .longest_delay = 24h};
  spec.site = events::parse_site({.lines = {"0,0.7,1,0.7"}});
  {
    const Camera broken({.name = "broken", .source = folder / "missing.mp4"}, detector, log, "");
    const Camera camera(spec, detector, log, "");
    camera.done().wait();
    EXPECT_EQ(camera.status().state, CameraStatus::State::kEnded);
    while (broken.status().state != CameraStatus::State::kDown) std::this_thread::yield();
  }
  const synthetic::Crossings truth = scene.crossings(spec.site.lines[0]);
  EXPECT_EQ(log.kinds,
            (std::map<std::string, int>{{"road crossing", truth.forward + truth.backward}, {"broken down", 1}}));
}

}  // namespace
}  // namespace saccade::live
