#include "saccade/counting/count.h"

#include <gmock/gmock.h>

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/counting/count_report.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::counting {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CountTest : public ::testing::Test {
 protected:
  CountTest() {
    scene_.camera.frame = {480, 270};
    testing::write_video(scene_, 10, scratch_ / "road.mp4");
  }

  CountResult run(const std::vector<std::string>& classes = {"vehicle"}, const synthetic::Noise& noise = {}) {
    media::VideoReader reader(scratch_ / "road.mp4", {.replay = !options_.video.annotated.empty(), .stop = &stop_});
    synthetic::SceneDetector detector(scene_, classes, noise);
    return count(reader, detector, options_, context_);
  }

  [[nodiscard]] int truth() const {
    const synthetic::Crossings crossings = scene_.crossings(options_.site.lines[0]);
    return crossings.forward + crossings.backward;
  }

  static int total(const CountResult& result) { return count_json(result)["lines"][0]["total"]; }

  testing::Scratch scratch_;
  synthetic::Scene scene_ = synthetic::road({.duration = 30s, .speed_kmh = 40, .headway = 8s});
  Context context_;
  CountOptions options_{.video = {.pipelined = true}, .site = {.lines = {{"-A1", {0, 0.6}, {1, 0.6}}}}};
  StopFlag stop_;
};

TEST_F(CountTest, EveryOutputTellsTheSameStory) {
  options_.calendar = Calendar::parse("2026-05-12 07:14:45Z");
  options_.events = scratch_ / "events.csv";
  options_.survey = scratch_ / "survey.csv";
  options_.video.mot = scratch_ / "mot.txt";
  options_.video.annotated = scratch_ / "seen.mp4";
  const CountResult result = run();
  ASSERT_GT(truth(), 5);
  EXPECT_EQ(total(result), truth());
  EXPECT_THAT(result.run.warnings, IsEmpty());
  EXPECT_THAT(count_summary(result), HasSubstr("2026-05-12 07:15 (part)"));

  const std::string events = testing::text_of(options_.events);
  EXPECT_EQ(std::ranges::count(events, '\n'), 1 + truth());
  EXPECT_THAT(events, HasSubstr(",'-A1,forward,"));

  const std::string survey = testing::text_of(options_.survey);
  double surveyed = 0;
  for (const std::string_view row : split(trim(survey), "\n")) surveyed += to_number(split(row, ",").at(7)).value_or(0);
  EXPECT_EQ(surveyed, truth());
  EXPECT_THAT(survey, HasSubstr("2026-05-12T07:15:00+00:00,2026-05-12T07:30:00+00:00,no,no,line,"));

  const std::string mot = testing::text_of(options_.video.mot);
  std::vector<double> frames;
  for (const std::string_view row : split(trim(mot), "\n")) frames.push_back(to_number(split(row, ",")[0]).value());
  EXPECT_TRUE(std::ranges::is_sorted(frames));
  EXPECT_THAT(frames, ::testing::IsSupersetOf({150, 151}));

  media::VideoReader annotated(options_.video.annotated);
  while (annotated.next()) {
  }
  EXPECT_EQ(annotated.tally().frames, 300);
}

TEST_F(CountTest, TracksEndAtACut) {
  // The detector still sees the same road, so only the cut can end its tracks.
  options_.video.mot = scratch_ / "mot.txt";
  options_.video.pipelined = false;
  const auto tracks_across = [&](double frame) {
    run();
    std::map<double, std::set<bool>> sides;
    const std::string text = testing::text_of(options_.video.mot);
    for (const std::string_view row : split(trim(text), "\n"))
      sides[*to_number(split(row, ",")[1])].insert(*to_number(split(row, ",")[0]) > frame);
    return std::ranges::count_if(sides, [](const auto& track) { return track.second.size() == 2; });
  };
  EXPECT_GT(tracks_across(150), 0);
  std::filesystem::rename(scratch_ / "road.mp4", scratch_ / "uncut.mp4");
  testing::ffmpeg(std::format("-i {} -f lavfi -i testsrc=s=480x270:r=10:d=15 -filter_complex "
                              "'[0]trim=0:15,setsar=1[a];[a][1]concat' -c:v mpeg4",
                              (scratch_ / "uncut.mp4").string()),
                  scratch_ / "road.mp4");
  EXPECT_EQ(tracks_across(150), 0);
}

TEST_F(CountTest, UndetectedTrafficIsAWarningOrCountedAsUnknown) {
  for (synthetic::Actor& actor : scene_.actors) actor.detectable = false;
  EXPECT_THAT(run().run.warnings, ElementsAre(HasSubstr("crossed -A1 without being recognised")));
  options_.counted = {.unknown = true};
  const CountResult result = run();
  EXPECT_THAT(result.run.warnings, IsEmpty());
  EXPECT_NEAR(count_json(result)["lines"][0]["classes"]["unknown"]["total"], truth(), 0.2 * truth());
}

TEST_F(CountTest, ObjectsTooSmallForTheResolutionAreAWarning) {
  options_.video.policy.fixed = {120, 5};
  options_.site.lines[0] = {"far", {0, 0.4}, {1, 0.4}};
  EXPECT_THAT(run({"vehicle"}, {.smallest_pixels = 10}).run.warnings,
              ::testing::Contains(HasSubstr("Try --fixed 240p@5")));
  options_.video.policy.fixed = {240, 5};
  EXPECT_THAT(run({"vehicle"}, {.smallest_pixels = 10}).run.warnings, IsEmpty());
}

TEST_F(CountTest, TooFewFramesAreAWarning) {
  options_.video.policy.fixed = {240, 0.2};
  options_.site.lines.clear();
  EXPECT_THAT(run().run.warnings, ::testing::Contains(HasSubstr("could not be followed")));
}

TEST_F(CountTest, OtherClassesAreNeitherCountedNorMissed) {
  const CountResult result = run({"person"});
  EXPECT_EQ(total(result), 0);
  EXPECT_THAT(result.run.warnings, IsEmpty());
}

TEST_F(CountTest, StoppingEarlyLeavesWholeOutputs) {
  options_.video.annotated = scratch_ / "seen.mp4";
  context_.on_progress = [&](const Progress& progress) {
    if (*progress.share * scene_.duration >= 15s) stop_.request();
  };
  const CountResult result = run();
  scene_.duration = result.run.read.duration;
  // The frames that were already decoded, three at most, are still counted.
  EXPECT_GE(scene_.duration, 15s);
  EXPECT_LT(scene_.duration, 16s);
  EXPECT_NEAR(total(result), truth(), 1);
  EXPECT_NEAR(media::VideoReader(options_.video.annotated).info().header_duration.value().count(),
              scene_.duration.count(), 0.2);
}

}  // namespace
}  // namespace saccade::counting
