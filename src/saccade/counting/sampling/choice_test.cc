#include <gmock/gmock.h>

#include "saccade/base/error.h"
#include "saccade/counting/sampling/candidates.h"
#include "saccade/counting/sampling/predictor_file.h"
#include "saccade/counting/synthetic/scene_detector.h"
#include "saccade/testing/fixtures.h"

namespace saccade::sampling {
namespace {

using ::testing::HasSubstr;

TEST(Configuration, ReadsResolutionAndRate) {
  EXPECT_EQ(Configuration::parse("360P @ 7.5fps"), (Configuration{360, 7.5}));
  for (const char* text : {"360p", "@5", "360p@0", "9999p@5"})
    EXPECT_THROW(Configuration::parse(text), UsageError) << text;
  const auto round_trip = [](const std::string& text) {
    EXPECT_EQ(Configuration::parse(Configuration::parse(text).text()), Configuration::parse(text));
  };
  EXPECT_GT(testing::fuzz({"360p@7.5"}, round_trip), 0);
}

TEST(Grid, IsReadInAnyOrderAndCase) {
  EXPECT_EQ(Grid::parse("360P, 240 @ 5fps,1,5").text(), "240p,360p@1,5");
  for (const char* text : {"240p", "240p@", "@1", "240p@1@2", "240p@1,2,3,4,5,6,7,8,9"})
    EXPECT_THROW(Grid::parse(text), UsageError) << text;
  const auto round_trip = [](const std::string& text) {
    EXPECT_EQ(Grid::parse(Grid::parse(text).text()), Grid::parse(text));
  };
  EXPECT_GT(testing::fuzz({Grid().text()}, round_trip), 0);
}

TEST(Candidates, IsCappedByTheSource) {
  const Candidates candidates =
      make_candidates({}, {.frame = {768, 432}, .frames_per_second = 12.5}, synthetic::SceneDetector({}, {}));
  EXPECT_EQ(candidates.size(), 3U * 5U);
  EXPECT_EQ(candidates.front().real.text(), "240p@1");
  EXPECT_EQ(candidates.back().real.text(), "432p@12.5");
  EXPECT_EQ(candidates.back().nominal.text(), "480p@15");
}

TEST(Candidates, TheCheapestThatMeetsAThresholdWins) {
  const Grid grid = Grid::parse("240p,480p@2,5");
  const Candidates candidates =
      make_candidates(grid, {.frame = {1280, 720}, .frames_per_second = 30}, synthetic::SceneDetector({}, {}));
  const auto chosen = [&](const std::vector<double>& accuracies, double target) {
    return choose(candidates, grid, accuracies, target).real.text();
  };
  EXPECT_EQ(chosen({0.7, 0.85, 0.92, 1}, 0.8), "240p@5");
  EXPECT_EQ(chosen({0.7, 0.85, 0.92, 1}, 0.9), "480p@2");
  EXPECT_EQ(chosen({0.7, 0.85, 0.92, 1}, 0.95), "480p@5");
  EXPECT_EQ(chosen({0.5, 0.76, 0.6, 0.85}, 1), "480p@5") << "at 1, the best whatever it costs";
  EXPECT_EQ(chosen({0.5, 0.76, 0.6, 0.85}, 0.9), "240p@5");  // out of reach, so a lower threshold decides
  EXPECT_EQ(chosen({0, 0, 0, 0}, 0.95), "240p@2");
}

/// Its one hidden unit is the top speed, which makes the first of two configurations less accurate.
Predictor tiny_predictor() {
  Predictor predictor{Task::kCount, Grid::parse("240p@1,10")};
  predictor.hidden.assign(1, std::vector<float>(Features().size() + 1));
  predictor.hidden[0][kPositionChange * kStatistics + 1] = 1;
  predictor.heads.assign(2 * kRanges, {0, -20});
  predictor.heads[0] = {2, -2};
  predictor.heads[kRanges - 1] = predictor.heads.back() = {0, 0};
  predictor.range_means = {0, 0.5, 0.75, 0.8, 0.85, 0.9, 1};
  predictor.frontier = {{240, 1}};
  return predictor;
}

// The checksum pins version 1 of the format, and the prediction pins its meaning.
TEST(PredictorFile, VersionOneMeansWhatItDid) {
  const std::string text = predictor_text(tiny_predictor());
  EXPECT_THAT(text, HasSubstr("810b34530c217ac7ef1dda40e2ad3e1d05b8d65f5204457c9af2dfc16cb48252"));
  Features features{};
  features[5] = 1;
  EXPECT_THAT(parse_predictor(text, "p.json").predict(features),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {0.5, 1.0}));
}

TEST(PredictorFile, DamageAndMismatchesAreNamed) {
  const testing::Scratch scratch;
  const std::string whole = predictor_text(tiny_predictor());
  const auto error = [&](const std::string& text, Task task = Task::kCount, const std::optional<Grid>& grid = {}) {
    write_file(scratch / "p.json", text);
    return testing::error_of([&] { load_predictor(scratch / "p.json", task, grid); });
  };
  const auto with = [&](const std::string& from, const std::string& to) {
    return std::string(whole).replace(whole.find(from), from.size(), to);
  };
  EXPECT_EQ(error("\xEF\xBB\xBF" + with("\n", "\r\n"), Task::kCount, Grid::parse("240p@10")), "");
  EXPECT_THAT(error(whole.substr(0, 500)), HasSubstr("p.json: is damaged"));
  EXPECT_THAT(error(with("-20.0", "-21.0")), HasSubstr("checksum"));
  EXPECT_THAT(error(with("@1,10", "@1,5,10")), HasSubstr("do not fit its grid"));
  EXPECT_THAT(error(with("\"version\": 1", "\"version\": 2")), HasSubstr("version 2"));
  EXPECT_THAT(error(whole, Task::kPose), HasSubstr("trained for count, not for pose"));
  EXPECT_THAT(error(whole, Task::kCount, Grid()), HasSubstr("made for another grid, 240p@1,10"));
  EXPECT_THAT(error(std::string(100'000, '[') + std::string(100'000, ']')), HasSubstr("is damaged"));
}

TEST(PredictorFile, NoMutationChangesAPredictionUnnoticed) {
  const Predictor original = tiny_predictor();
  testing::fuzz({predictor_text(original)}, [&](const std::string& text) {
    EXPECT_EQ(parse_predictor(text, "p.json").predict({}), original.predict({}));
  });
}

}  // namespace
}  // namespace saccade::sampling
