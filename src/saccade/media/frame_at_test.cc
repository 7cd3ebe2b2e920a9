#include "saccade/media/frame_at.h"

#include <gmock/gmock.h>

#include <format>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::media {
namespace {

class FrameAtTest : public ::testing::Test {
 protected:
  /// 40 s, which is too long to be read from its start, with a keyframe every 5 s or sooner.
  Path clip(const std::string& name, const std::string& arguments) {
    return testing::ffmpeg(std::format("-f lavfi -i testsrc2=s=96x64:r=25:d=40 -g 125 {}", arguments), scratch_ / name);
  }

  testing::Scratch scratch_;
};

TEST_F(FrameAtTest, GivesWhatAReaderShowsInAnyContainer) {
  constexpr Size kSize{96, 64};
  for (const auto& [name, arguments] : {std::pair{"a.mp4", "-c:v mpeg4 -bf 2"},
                                        {"late.mkv", "-c:v libopenh264 -output_ts_offset 100"},
                                        {"a.ts", "-c:v libopenh264"},
                                        {"a.avi", "-c:v mpeg4 -bf 2"},
                                        {"a.mpg", "-c:v mpeg2video -bf 2"}}) {
    const Path file = clip(name, arguments);
    VideoReader reader(file);
    for (const Seconds time : {0.0s, 2.4s, 34.96s, 37.2s, 39.96s}) {
      SCOPED_TRACE(std::format("{} at {}", name, time));
      std::optional<Frame> read = reader.next();
      while (read && read->time < time - 1ms) read = reader.next();
      const std::optional<Frame> found = frame_at(file, time + 10ms);
      ASSERT_TRUE(read && found);
      EXPECT_NEAR(found->time.count(), time.count(), 1e-3);
      EXPECT_LT(testing::difference(testing::rgb_of(*found, kSize), testing::rgb_of(*read, kSize)), 1e-4);
    }
  }
}

TEST_F(FrameAtTest, ReadsOnlySoFarWhereItCannotSeek) {
  const Path file = clip("bare.h264", "-c:v libopenh264");
  EXPECT_NEAR(frame_at(file, 8s).value().time.count(), 8, 1e-3);
  EXPECT_FALSE(frame_at(file, 35s));
}

}  // namespace
}  // namespace saccade::media
