#include "saccade/media/skim.h"

#include <gmock/gmock.h>

#include <format>

#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::media {
namespace {

class SkimTest : public ::testing::Test {
 protected:
  /// With a keyframe about every second.
  Path clip(const std::string& name, const std::string& arguments, int seconds = 12) {
    return testing::ffmpeg(std::format("-f lavfi -i testsrc2=s=160x96:r=25:d={} -g 25 {}", seconds, arguments),
                           scratch_ / name);
  }

  /// The times of a skim, each of whose frames must be the one that a VideoReader gives at that time.
  static std::vector<double> checked_times(const Path& file, int most) {
    SCOPED_TRACE(file.string());
    constexpr Size kThumbnail{80, 48};
    VideoReader reader(file);
    std::vector<double> times;
    for (const Frame& frame : skim(file, most).frames) {
      std::optional<Frame> read = reader.next();
      while (read && read->time < frame.time - 1ms) read = reader.next();
      times.push_back(frame.time.count());
      EXPECT_TRUE(read) << times.back();
      if (!read) break;
      EXPECT_NEAR(read->time.count(), times.back(), 1e-3);
      EXPECT_EQ(frame.size, read->size);
      EXPECT_EQ(frame.orientation, read->orientation);
      EXPECT_LT(testing::difference(testing::rgb_of(frame, kThumbnail), testing::rgb_of(*read, kThumbnail)), 1e-4)
          << times.back();
    }
    EXPECT_LE(std::ssize(times), most);
    EXPECT_EQ(times.at(0), 0);
    return times;
  }

  testing::Scratch scratch_;
};

TEST_F(SkimTest, SpreadsKeyframesOverAnyContainer) {
  for (const auto& [name, arguments] : {std::pair{"a.mp4", "-c:v mpeg4 -bf 2"},
                                        {"a.mkv", "-c:v mpeg2video -bf 2"},
                                        {"a.ts", "-c:v libopenh264"},
                                        {"a.flv", "-c:v libopenh264"},
                                        {"a.avi", "-c:v libopenh264"},
                                        {"b.avi", "-c:v mpeg4 -bf 2"},
                                        {"a.mpg", "-c:v mpeg2video -bf 2"},
                                        {"a.mov", "-c:v mjpeg"}}) {
    const std::vector<double> times = checked_times(clip(name, arguments), 4);
    EXPECT_THAT(times, ::testing::Pointwise(::testing::DoubleNear(1.5), {0.0, 3.0, 6.0, 9.0})) << name;
  }
}

TEST_F(SkimTest, CopesWithALengthThatCountsFromLongBeforeTheFirstFrame) {
  EXPECT_THAT(checked_times(clip("late.mkv", "-c:v libopenh264 -output_ts_offset 100"), 4),
              ::testing::Pointwise(::testing::DoubleNear(1), {0.0, 3.5, 7.0, 10.5}));
}

TEST_F(SkimTest, GivesEachKeyframeOnce) {
  const Path file = clip("a.mp4", "-c:v libopenh264", 4);
  EXPECT_THAT(checked_times(file, 1000), ::testing::Pointwise(::testing::DoubleNear(1e-3), {0.0, 1.0, 2.0, 3.0}));
  EXPECT_EQ(checked_times(file, 1).size(), 1U);
  EXPECT_TRUE(skim(file, 0).frames.empty());
}

TEST_F(SkimTest, GivesTheFirstFrameAloneWithoutALength) {
  EXPECT_EQ(checked_times(clip("a.h264", "", 3), 8).size(), 1U);
  EXPECT_EQ(checked_times(clip("a.png", "-frames:v 1"), 8).size(), 1U);
}

TEST_F(SkimTest, StopsWhereTheClockJumps) {
  const std::string first = testing::text_of(clip("first.ts", "-c:v libopenh264", 4));
  for (const int offset : {0, 60}) {
    const Path second =
        clip(std::format("{}.ts", offset), std::format("-vf negate -c:v libopenh264 -output_ts_offset {}", offset));
    write_file(scratch_ / "joined.ts", first + testing::text_of(second));
    EXPECT_THAT(checked_times(scratch_ / "joined.ts", 8).back(), ::testing::DoubleNear(3, 1.01));
  }
  const Path paused = clip("paused.mkv", "-vf 'setpts=PTS+gte(T\\,4)*3600/TB' -fps_mode passthrough -c:v libopenh264");
  EXPECT_THAT(checked_times(paused, 8).back(), ::testing::DoubleNear(3, 1.01));
}

TEST_F(SkimTest, AgreesWithTheReaderOnAwkwardFiles) {
  const std::optional<Path> folder = testing::test_data("data/awkward");
  if (!folder) GTEST_SKIP() << "SACCADE_TEST_DATA is not set";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const Path& file = entry.path();
    const std::string refusal = testing::error_of([&] { VideoReader{file}; });
    EXPECT_EQ(testing::error_of([&] { checked_times(file, 8); }), refusal);
  }
  // H.264 with B-frames, which AVI cannot stamp.
  for (const char* name : {"copy.avi", "copy.mkv", "copy.flv"}) {
    const Path copy =
        testing::ffmpeg(std::format("-i {} -c copy", (*folder / "reference.mp4").string()), scratch_ / name);
    EXPECT_EQ(checked_times(copy, 8).size(), 5U) << name;
  }
}

}  // namespace
}  // namespace saccade::media
