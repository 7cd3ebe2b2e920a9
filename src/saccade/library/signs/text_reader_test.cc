#include "saccade/library/signs/text_reader.h"

#include <gmock/gmock.h>

#include <format>
#include <future>

#include "saccade/counting/synthetic/picture.h"
#include "saccade/library/signs/text_lines.h"
#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::signs {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// One frame a second of a busy picture, with each of `captions` as options of drawtext, compressed.
std::vector<Frame> captioned(const std::vector<std::string>& captions, int count = 1) {
  std::string filters = "mandelbrot=s=640x360:r=1:maxiter=200";
  for (const std::string& caption : captions) filters += ",drawtext=font=DejaVu Sans:" + caption;
  const testing::Scratch scratch;
  media::VideoReader reader(testing::ffmpeg(
      std::format("-f lavfi -i \"{}\" -frames:v {} -c:v mpeg4 -q:v 5", filters, count), scratch / "video.mp4"));
  std::vector<Frame> frames;
  while (auto frame = reader.next()) frames.push_back(std::move(*frame));
  return frames;
}

/// Each frame's lines, with a slash after each.
std::vector<std::string> texts_of(const std::vector<std::vector<RecognisedText>>& frames) {
  std::vector<std::string> texts;
  for (const auto& lines : frames) {
    std::string& text = texts.emplace_back();
    for (const RecognisedText& line : lines) text += line.text + "/";
  }
  return texts;
}

TEST(TextReader, ReadsCaptionsOfManyStylesInReadingOrder) {
  const auto frames = captioned({"text=Nairobi:x=480:y=18:fontsize=22:fontcolor=black",
                                 "text=Live from Lisbon:x=20:y=20:fontsize=24:fontcolor=white:borderw=2",
                                 "text=OSLO:x=200:y=140:fontsize=72:fontcolor=yellow:shadowx=3:shadowy=3",
                                 "text=Buenos Aires:x=40:y=320:fontsize=13:fontcolor=white:box=1:boxcolor=navy:"
                                 "boxborderw=5"});
  const auto texts = TextReader({}).read(frames);
  ASSERT_THAT(texts_of(texts), ElementsAre("Live from Lisbon/Nairobi/OSLO/Buenos Aires/"));

  // Boxes are in the frame's pixels, whatever size it is read at.
  const auto shrunk = TextReader({.lines = 120}).read(frames);
  const auto oslo = std::ranges::find(shrunk[0], "OSLO", &RecognisedText::text);
  ASSERT_TRUE(oslo != shrunk[0].end());
  EXPECT_GT(overlap(oslo->box, texts[0][2].box), 0.8);
  EXPECT_NEAR(oslo->box.top, 140, 5);
}

TEST(TextReader, FollowsACaptionThatChangesInOneLetterOnSeveralThreads) {
  const std::string style = ":x=40:y=300:fontsize=20:fontcolor=white:box=1:boxcolor=black:boxborderw=8";
  const auto frames =
      captioned({"text=Platform 16:enable='lt(n,2)'" + style, "text=Platform 18:enable='eq(n,2)'" + style}, 4);
  const TextReader reader({});
  auto other = std::async(std::launch::async, [&] { return reader.read(frames); });
  const auto texts = texts_of(reader.read(frames));
  EXPECT_THAT(texts, ElementsAre("Platform 16/", "Platform 16/", "Platform 18/", ""));
  EXPECT_EQ(texts_of(other.get()), texts);

  StopFlag stop;
  stop.request();
  EXPECT_THAT(texts_of(reader.read(frames, &stop)), ElementsAre("", "", "", ""));
}

TEST(TextReader, SeldomNeedsTesseractForFootageWithoutText) {
  const auto video = testing::test_data("data/shots/tears_of_steel_battle.webm");
  if (!video) GTEST_SKIP() << "needs SACCADE_TEST_DATA";
  media::VideoReader reader(*video);
  reader.set_demand({.frames_per_second = 1});
  std::vector<Frame> frames;
  size_t lines = 0;
  while (frames.size() < 20) {
    const Frame& frame = frames.emplace_back(reader.next().value());
    lines += find_lines(channels_of(frame, frame.size)).size();
  }
  EXPECT_LT(lines, frames.size());
  EXPECT_THAT(texts_of(TextReader({}).read(frames)), ::testing::Each(""));
}

TEST(TextReader, FindsNothingInBlankFramesOfAnySize) {
  const TextReader reader({});
  for (const Size size : {Size{1, 1}, {3, 900}, {4000, 2}, {640, 360}, {4096, 2160}}) {
    const Frame frame = synthetic::Picture(size, {0.5F, 0.5F, 0.5F}).frame();
    EXPECT_THAT(texts_of(reader.read({&frame, 1})), ElementsAre(""));
  }
  EXPECT_TRUE(reader.read({}).empty());
}

TEST(TextReader, NamesWhatIsWrong) {
  EXPECT_THAT(testing::error_of([] { TextReader({.languages = "eng+elvish"}); }), HasSubstr("elvish"));
  EXPECT_THAT(testing::error_of([] { TextReader({.languages = ""}); }), HasSubstr("no language"));
  EXPECT_THAT(testing::error_of([] { TextReader({.lines = 0}); }), HasSubstr("0 lines"));
  EXPECT_THAT(testing::error_of([] { TextReader({.confidence = 60}); }), HasSubstr("60"));
}

}  // namespace
}  // namespace saccade::signs
