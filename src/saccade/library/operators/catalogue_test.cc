#include "saccade/library/operators/catalogue.h"

#include <gmock/gmock.h>

#include "saccade/testing/fixtures.h"

// The operators that need no model.
namespace saccade::operators {
namespace {

using ::testing::ElementsAre;

Value operate(const std::string& name, const Input& input, Settings settings = {}) {
  const Kind& kind = *find_kind(name);
  for (const Parameter& parameter : kind.parameters) {
    const bool none = parameter.form == Parameter::Form::kWords;
    settings.try_emplace(parameter.name, none ? 0 : 1, parameter.usual.value_or(""));
  }
  return kind.make(settings, {}, {})(input);
}

Input input_of(Value value) { return {.values = {std::make_shared<const Value>(std::move(value))}}; }

std::vector<std::string> texts_in(const Value& value) {
  std::vector<std::string> texts;
  for (const Mention& mention : std::get<Mentions>(value)) texts.push_back(mention.text);
  return texts;
}

class Footage : public ::testing::Test {
 protected:
  Value sampled(const std::string& filters, const Settings& settings = {}, const char* name = "clip.mkv") {
    return operate("sampler", {testing::ffmpeg("-f lavfi -i " + filters + " -q:v 2", scratch_ / name)}, settings);
  }
  testing::Scratch scratch_;
};

TEST_F(Footage, IsSampledAtEvenStepsThatCoverIt) {
  const SampledFrames sample =
      std::get<SampledFrames>(sampled("testsrc2=s=160x90:r=10:d=6 -c:v mpeg4", {{{"every", {"2"}}}}));
  ASSERT_EQ(sample.frames.size(), 3);
  for (int index = 0; index < 3; ++index) EXPECT_NEAR(sample.frames[index].time.count(), 1 + 2 * index, 0.11);
  EXPECT_NEAR(span_of(sample.frames.back()).end.count(), 6, 0.11);
}

TEST_F(Footage, GetsLongerStepsAndSmallerFramesToStayWithinItsLimits) {
  const SampledFrames sample = std::get<SampledFrames>(
      sampled("testsrc2=s=320x180:r=5:d=20 -c:v mpeg4", {{{"most", {"5"}}, {"lines", {"90"}}}}));
  EXPECT_EQ(sample.frames.size(), 5);
  EXPECT_GT(sample.frames.back().time, 15s);
  EXPECT_EQ(sample.frames.back().size.height, 90);
  EXPECT_EQ(sample.size.height, 180);
}

TEST_F(Footage, HasOneFrameIfItIsAPictureOrVeryShort) {
  EXPECT_TRUE(std::get<SampledFrames>(sampled("testsrc2=s=160x90 -frames:v 1", {}, "still.jpg")).is_picture());
  EXPECT_EQ(std::get<SampledFrames>(sampled("testsrc2=s=160x90:r=25:d=0.12 -c:v mpeg4")).frames.size(), 1);
}

TEST_F(Footage, IsLessClearWhenBlurredOrSmall) {
  const auto clarity = [&](const std::string& edit) {
    return std::get<double>(
        operate("clarity", input_of(sampled("testsrc2=s=1280x720," + edit + " -frames:v 1", {}, "still.jpg"))));
  };
  EXPECT_GT(clarity("null"), 0.8);
  EXPECT_LT(clarity("gblur=sigma=3"), 0.4);
  EXPECT_LT(clarity("scale=320:180"), 0.4);
}

TEST_F(Footage, HasTheShapeOfWhatIsInsideItsBars) {
  const auto layout = [&](const std::string& source) {
    return texts_in(operate("layout", input_of(sampled(source + " -t 3 -c:v mpeg4"))));
  };
  EXPECT_THAT(layout("mandelbrot=s=320x180:r=2"), ElementsAre("horizontal"));
  EXPECT_THAT(layout("mandelbrot=s=100x180:r=2,pad=320:180:110:0"), ElementsAre("vertical", "pillarbox"));
  EXPECT_THAT(layout("mandelbrot=s=320x128:r=2,pad=320:180:0:26"), ElementsAre("horizontal", "wide", "letterbox"));
}

TEST(Selection, KeepsListedNamesOfTheWantedKindAndJoinsThoseThatTouch) {
  const Input names = input_of(Mentions{{"PARIS", "place", 0.6, {0s, 1s}},
                                        {"Paris", "place", 0.9, {1s, 2s}},
                                        {"Florence", "person", 0.9, {2s, 3s}},
                                        {"France", "place", 0.9, {3s, 4s}}});
  const Mentions cities = std::get<Mentions>(operate("select", names, {{{"list", {"cities"}}, {"kinds", {"place"}}}}));
  ASSERT_THAT(texts_in(cities), ElementsAre("Paris"));
  EXPECT_EQ(cities[0].span.end, 2s);
  EXPECT_EQ(cities[0].score, 0.9);
  EXPECT_TRUE(std::get<bool>(operate("any", input_of(cities))));
  EXPECT_FALSE(std::get<bool>(operate("any", input_of(Mentions()))));
  EXPECT_FALSE(std::get<bool>(operate("threshold", input_of(0.2), {{{"least", {"0.5"}}}})));
}

}  // namespace
}  // namespace saccade::operators
