#include "saccade/counting/training/train.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::training {
namespace {

const events::Line kLine{"", {0, 0.6}, {1, 0.6}};
const sampling::Grid kGrid{{240, 360}, {1, 3, 10}};

Recording recording_of(const synthetic::Scene& scene) {
  synthetic::SceneDetector detector(scene, {"vehicle"});
  Recording recording("road", scene.camera.frame, detector, kGrid);
  for (int frame = 0; frame < 10 * scene.duration.count(); ++frame) recording.add({.time = frame * 0.1s}, detector);
  return recording;
}

class Training : public ::testing::Test {
 protected:
  synthetic::Scene scene_ = synthetic::road({.duration = 30s, .speed_kmh = 40, .headway = 5s});
  Recording recording_ = recording_of(scene_);
  int truth_ = scene_.crossings(kLine).forward + scene_.crossings(kLine).backward;
};

TEST_F(Training, FindsTheTruthWithoutLabelsAndObeysATrueCount) {
  EXPECT_EQ(undisputed(label_lines(recording_, kGrid, std::array{UserLine{kLine}}).at(0).crossings), truth_);
  EXPECT_EQ(label_lines(recording_, kGrid, std::array{UserLine{kLine, 5}}).at(0).crossings.size(), 5U);
  EXPECT_FALSE(label_lines(recording_, kGrid, {}).empty());
}

TEST_F(Training, EpisodesCarryTheirTruthThroughPaceScaleAndDirection) {
  const EpisodeSource footage{&recording_, {0s, 29s}, label_lines(recording_, kGrid, std::array{UserLine{kLine}})};
  std::mt19937 random(1);
  Score thorough, sparing;
  for (int i = 0; i < 8; ++i) {
    const ScoredEpisode scored(draw_episode(footage, 20s, random), kGrid);
    sparing += scored.steady_score(0);
    thorough += scored.steady_score(5);
  }
  EXPECT_GT(thorough.crossings, 40);
  EXPECT_GT(thorough.accuracy(), 0.9);
  EXPECT_LT(sparing.accuracy(), thorough.accuracy() - 0.1);
}

TEST_F(Training, AnEmptySecondIsNoLabelAndALateCrossingIsNoError) {
  Episode episode = as_recorded(recording_, sampling::Task::kCount, {kLine});
  episode.truth = {{10.9s, true}, {20s, true, true}};
  const ScoredEpisode scored(episode, kGrid);
  EXPECT_EQ(scored.accuracies(3s), std::nullopt);
  EXPECT_EQ(scored.score({{{{11.3s, true}}}}).accuracy(), 1);
  EXPECT_EQ(scored.score({{{{11.3s, true}, {20s, true}}}}).accuracy(), 1);
  EXPECT_EQ(scored.score({{{{11.3s, true}, {15s, true}}}}).accuracy(), 0.5);
}

TEST_F(Training, LearnsToBeAsRightAsTheDearestForLess) {
  const std::vector<Source> sources{{recording_, {{kLine, 500}}},
                                    {recording_of(synthetic::road({.seed = 2, .duration = 30s})), {{kLine}}, true}};
  const TrainResult result = train(sources, {.grid = kGrid, .synthetic_scenes = 0, .episodes = 9}, {.threads = 2});
  EXPECT_GT(result.methods.at(0).score.accuracy(), 0.85);
  EXPECT_LT(result.methods[0].score.work, 3 * 1200 * 640 * 360 * 0.5);
  EXPECT_THAT(result.warnings, ::testing::ElementsAre(::testing::HasSubstr("of the 500 true crossings")));
}

TEST(Fit, LearnsFromWhatItIsShownAndNotFromWhatItIsNot) {
  constexpr size_t kSpeed = sampling::kPositionChange * sampling::kStatistics;
  std::vector<Sample> samples{{{}, {1}}, {{}, {0}}};
  samples[1].features[kSpeed] = 3;
  const sampling::Predictor blank{sampling::Task::kCount, {{240}, {1}}};
  const sampling::Predictor sighted = fit(blank, samples);
  EXPECT_GT(sighted.predict(samples[0].features)[0], 0.85);
  EXPECT_LT(sighted.predict(samples[1].features)[0], 0.15);
  const sampling::Predictor blind = fit(blank, samples, FeatureMask().set(sampling::kPositionChange));
  EXPECT_EQ(blind.predict(samples[0].features), blind.predict(samples[1].features));
}

TEST(Recording, IsDetectedOnceAndThenCached) {
  const testing::Scratch scratch;
  const testing::ScopedVariable cache("XDG_CACHE_HOME", scratch / "cache");
  const synthetic::Scene scene = synthetic::dancers(2, 4s);
  testing::write_video(scene, 5, scratch / "dance.mp4");
  const auto run = [&](const std::string& identity) {
    media::VideoReader reader(scratch / "dance.mp4");
    synthetic::SceneDetector detector(scene, {"person"});
    const Recording recording = record(reader, detector, kGrid, identity);
    return std::pair(detector.gflops(), recording.at(2s, 360).at(0).pose->at(9).place);
  };
  const auto [work, wrist] = run("a");
  EXPECT_GT(work, 0);
  EXPECT_EQ(run("a"), std::pair(0.0, wrist));
  EXPECT_EQ(run("b"), std::pair(work, wrist));
}

}  // namespace
}  // namespace saccade::training
