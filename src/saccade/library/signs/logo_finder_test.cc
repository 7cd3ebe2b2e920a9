#include "saccade/library/signs/logo_finder.h"

#include <gmock/gmock.h>

#include <format>

#include "saccade/counting/synthetic/picture.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::signs {
namespace {

class Logos : public ::testing::Test {
 protected:
  [[nodiscard]] Path drawn(const Path& name, const std::string& filters) const {
    return testing::ffmpeg(std::format("-f lavfi -i \"{}\" -frames:v 1", filters), scratch_ / name);
  }

  /// A ring with a bar through it, which shows only in the alpha channel.
  [[nodiscard]] Path white_emblem() const {
    return drawn("emblem.png",
                 "color=s=200x200,format=rgba,"
                 "geq=r=255:g=255:b=255:a='255*(between(hypot(X-100,Y-100),55,80)+lt(abs(Y-100),14))'");
  }

  [[nodiscard]] Path card(const std::string& word) const {
    return drawn(word + ".jpg", std::format("color=red:s=200x100,drawtext=font=DejaVu Sans:text={}:fontsize=64:"
                                            "fontcolor=white:x=(w-tw)/2:y=(h-th)/2",
                                            word));
  }

  /// Laid over a busy picture, and compressed.
  [[nodiscard]] Frame showing(const Path& logo, const Box& box, double opacity = 1) const {
    const Path video = testing::ffmpeg(
        std::format("-f lavfi -i mandelbrot=s=640x360:maxiter=200 -i '{}' -frames:v 1 -q:v 6 -c:v mpeg4 "
                    "-filter_complex '[1]format=rgba,scale={}:{},colorchannelmixer=aa={}[logo];[0][logo]overlay={}:{}'",
                    logo.string(), box.width(), box.height(), opacity, box.left, box.top),
        scratch_ / "video.mp4");
    return media::VideoReader(video).next().value();
  }

  static std::string refusal_of(const Path& picture) {
    return testing::error_of([&] { LogoFinder({&picture, 1}, {}); });
  }

  testing::Scratch scratch_;
};

TEST_F(Logos, AreFoundAtAnySizeAndPlaceEvenIfHalfTransparent) {
  const std::vector<Path> pictures{card("NOVA"), white_emblem()};
  const LogoFinder finder(pictures, {});
  for (const Box& box : {Box{600, 0, 640, 40}, {20, 270, 90, 340}, {200, 40, 460, 300}}) {
    const auto sightings = finder.find(showing(pictures[1], box, 0.6));
    ASSERT_EQ(sightings.size(), 1) << box.width();
    EXPECT_EQ(sightings[0].logo, 1);
    EXPECT_GT(overlap(sightings[0].box, Box::around(box.centre(), box.width(), 0.8 * box.height())), 0.85);
  }
}

TEST_F(Logos, AreToldFromOthersOfTheSameStyle) {
  const std::vector<Path> pictures{card("NOVA"), card("KTEL"), white_emblem()};
  const Box box{500, 20, 620, 80};
  const auto sightings = LogoFinder(pictures, {}).find(showing(pictures[1], box));
  ASSERT_EQ(sightings.size(), 1);
  EXPECT_EQ(sightings[0].logo, 1);
  EXPECT_GT(coverage(sightings[0].box, box), 0.99);
}

TEST_F(Logos, GiveWayToALookalikeThatFitsBetter) {
  const std::vector<Path> pictures{card("ONE1"), card("ONE4")};
  const Frame frame = showing(pictures[1], {20, 20, 140, 80});
  const LogoOptions lenient{.threshold = 0.2};
  ASSERT_EQ(LogoFinder(std::span(pictures).first(1), lenient).find(frame).size(), 1);
  const auto sightings = LogoFinder(pictures, lenient).find(frame);
  ASSERT_EQ(sightings.size(), 1);
  EXPECT_EQ(sightings[0].logo, 1);
}

TEST_F(Logos, AreNotSeenInBlankFramesOfAnySize) {
  const Path picture = white_emblem();
  const LogoFinder finder({&picture, 1}, {});
  for (const Size size : {Size{1, 1}, {9, 9}, {3, 900}, {4000, 20}, {1920, 1080}})
    EXPECT_TRUE(finder.find(synthetic::Picture(size, {0.5F, 0.5F, 0.5F}).frame()).empty());
}

TEST_F(Logos, AreNotSeenInRealFootage) {
  const auto video = testing::test_data("data/shots/bikes.mp4");
  if (!video) GTEST_SKIP() << "needs SACCADE_TEST_DATA";
  const LogoFinder finder(std::vector{card("NOVA"), white_emblem()}, {});
  media::VideoReader reader(*video);
  reader.set_demand({.frames_per_second = 2});
  while (const auto frame = reader.next()) EXPECT_TRUE(finder.find(*frame).empty()) << frame->index;
}

TEST_F(Logos, ThatCannotServeAreRefusedByName) {
  using ::testing::HasSubstr;
  EXPECT_THAT(refusal_of(drawn("red.png", "color=red:s=90x60")), HasSubstr("red.png: the logo is blank"));
  EXPECT_THAT(refusal_of(drawn("clear.png", "testsrc,format=rgba,colorchannelmixer=aa=0")), HasSubstr("is blank"));
  EXPECT_THAT(refusal_of(drawn("tiny.png", "testsrc=s=8x8")), HasSubstr("too small"));
  EXPECT_THAT(refusal_of(drawn("rule.png", "color=s=600x40,drawbox=9:9:580:9:red:fill")), HasSubstr("too thin"));
  EXPECT_THAT(refusal_of(scratch_ / "absent.png"), HasSubstr("absent.png"));
  EXPECT_THAT(testing::error_of([] { LogoFinder({}, {.threshold = 55}); }), HasSubstr("55"));
  EXPECT_THAT(testing::error_of([] { LogoFinder({}, {.lines = 0}); }), HasSubstr("0 lines"));
}

}  // namespace
}  // namespace saccade::signs
