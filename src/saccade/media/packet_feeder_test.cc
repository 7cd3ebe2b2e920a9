// What a VideoReader leaves undecoded, and reading a file in parts.
#include <gmock/gmock.h>

#include <format>

#include "saccade/media/video_reader.h"
#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::media {
namespace {

constexpr Size kFeedSize{160, 96};

/// A textured scene for 12 s, which a white square crosses from 6.2 s to 6.9 s, between two keyframes.
Path write_passing_square(const std::string& coding, const Path& file) {
  return testing::ffmpeg(
      std::format(
          "-f lavfi -i testsrc2=s=160x96:r=25,trim=end_frame=1,loop=299:1,setpts=N/25/TB -f lavfi -i "
          "color=white:s=24x24:r=25 -filter_complex 'overlay=x=(t-6.2)*260-24:y=40:shortest=1' -g 25 -b:v 600k {}",
          coding),
      file);
}

class PixelJudge final : public StillnessJudge {
 public:
  [[nodiscard]] Seconds keyframe_step() const override { return 2s; }
  void begin(const Frame& keyframe) override { keyframe_ = testing::rgb_of(keyframe, {40, 24}); }
  bool is_still(const Frame& picture, bool /*keyframe*/) override {
    return std::ranges::equal(keyframe_, testing::rgb_of(picture, {40, 24}),
                              [](float a, float b) { return std::abs(a - b) < 0.2; });
  }

 private:
  std::vector<float> keyframe_;
};

std::map<int64_t, Frame> frames_by_index(VideoReader& reader, const Demand& demand = {}) {
  std::map<int64_t, Frame> frames;
  reader.set_demand(demand);
  while (const std::optional<Frame> frame = reader.next()) frames[frame->index] = *frame;
  return frames;
}

void expect_among(const std::map<int64_t, Frame>& some, const std::map<int64_t, Frame>& all) {
  for (const auto& [index, frame] : some) {
    EXPECT_EQ(frame.time, all.at(index).time);
    EXPECT_EQ(testing::difference(testing::rgb_of(frame, kFeedSize), testing::rgb_of(all.at(index), kFeedSize)), 0)
        << index;
  }
}

TEST(PacketFeeder, StillVideoIsPassedOverButWhatPassesBetweenKeyframesIsNot) {
  for (const char* coding : {"-c:v libopenh264", "-c:v mpeg4"}) {
    const testing::Scratch scratch;
    VideoReader reader(write_passing_square(coding, scratch / "v.mp4"));
    const auto all = frames_by_index(*reader.open_again());
    PixelJudge judge;
    const auto frames = frames_by_index(reader, {.judge = &judge});
    expect_among(frames, all);
    for (int64_t index = 155; index < 173; ++index) EXPECT_TRUE(frames.contains(index)) << coding << index;
    const ReadTally tally = reader.tally();
    EXPECT_GT(tally.quiet, 5s) << coding;
    EXPECT_LT(tally.decoded_frames, 170);
    EXPECT_EQ(tally.frames, 300);
    EXPECT_THAT(tally.warnings, ::testing::IsEmpty());
  }
}

TEST(PacketFeeder, LazinessChangesNoFrame) {
  const testing::Scratch scratch;
  VideoReader lazy(write_passing_square("-c:v libopenh264", scratch / "v.mp4"));
  const auto eager = lazy.open_again();
  const auto frames = frames_by_index(lazy, {.frames_per_second = 2, .lazy = true});
  const auto all = frames_by_index(*eager, {.frames_per_second = 2});
  EXPECT_EQ(frames.size(), all.size());
  expect_among(frames, all);
  EXPECT_EQ(lazy.tally().frames, 300);
  EXPECT_LT(lazy.tally().decoded_frames, 0.7 * eager->tally().decoded_frames);
}

TEST(PacketFeeder, ABranchGivesTheFramesThatReadingInOrderWould) {
  for (const auto& [coding, name] : {std::pair("-c:v libopenh264", "v.mp4"),
                                     {"-c:v mpeg4 -bf 2", "v.mkv"},
                                     {"-c:v mpeg2video -bf 2", "v.ts"},
                                     {"-c:v mjpeg", "v.avi"}}) {
    const testing::Scratch scratch;
    VideoReader scout(write_passing_square(coding, scratch / name));
    const auto all = frames_by_index(*scout.open_again());
    for (const Seconds time : {3s, 6s}) {
      const std::optional<VideoReader::Branch> branch = scout.branch_at(time);
      ASSERT_TRUE(branch) << name;
      const auto frames = frames_by_index(*branch->reader);
      EXPECT_NEAR(branch->start.count(), time.count() + 0.5, 0.6) << name;
      EXPECT_EQ(frames.begin()->first + frames.size(), 300U) << name;
      expect_among(frames, all);
      EXPECT_THAT(branch->reader->tally().warnings, ::testing::IsEmpty());
    }
    EXPECT_FALSE(scout.branch_at(13s));
  }
}

}  // namespace
}  // namespace saccade::media
