#include "saccade/media/video_reader.h"

#include <gmock/gmock.h>

#include <format>
#include <random>

#include "saccade/testing/fixtures.h"
#include "saccade/testing/pictures.h"

namespace saccade::media {
namespace {

using ::testing::Contains;
using testing::difference;
using testing::error_of;
using testing::ffmpeg;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::rgb_of;

constexpr Size kSize{320, 180};
const std::string kSource = "-f lavfi -i testsrc2=s=320x180:r=25:d=4,format=gbrp,gblur=sigma=3";

std::vector<Frame> read_all(VideoReader& reader) {
  std::vector<Frame> frames;
  while (std::optional<Frame> frame = reader.next()) frames.push_back(std::move(*frame));
  return frames;
}

std::vector<float> first_picture(const Path& file) { return rgb_of(VideoReader(file).next().value(), kSize); }

struct Encoding {
  const char* name;
  const char* arguments;
  const char* ending;
};

class Encodings : public ::testing::TestWithParam<Encoding> {};

TEST_P(Encodings, ShowTheSamePictureOnTheSameTimeline) {
  const testing::Scratch scratch;
  const Path truth = ffmpeg(kSource + " -frames:v 1", scratch / "truth.png");
  VideoReader reader(ffmpeg(std::format("{} -t 1.2 {}", kSource, GetParam().arguments),
                            scratch / std::format("v.{}", GetParam().ending)));
  EXPECT_EQ(reader.info().size, kSize);
  const std::vector<Frame> frames = read_all(reader);
  EXPECT_LT(difference(rgb_of(frames[0], kSize), first_picture(truth)), 0.015);
  ASSERT_EQ(frames.size(), 30U);
  for (const Frame& frame : frames) EXPECT_NEAR(frame.time.count(), frame.index / 25.0, 0.002);
  EXPECT_THAT(reader.tally().warnings, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(
    VideoReader, Encodings,
    ::testing::Values(Encoding{"bt709", "-vf scale=out_color_matrix=bt709,format=yuv420p -c:v ffv1", "mkv"},
                      Encoding{"bt2020_matrix", "-vf scale=out_color_matrix=bt2020,format=yuv444p12 -c:v ffv1", "mkv"},
                      Encoding{"full_range", "-vf scale=out_range=pc,format=yuv420p -c:v ffv1", "mkv"},
                      Encoding{"ten_bit", "-pix_fmt yuv422p10 -c:v prores", "mov"},
                      Encoding{"motion_jpeg", "-pix_fmt yuvj422p -c:v mjpeg -q:v 2", "avi"},
                      Encoding{"packed", "-pix_fmt yuyv422 -c:v rawvideo", "avi"},
                      Encoding{"semi_planar", "-pix_fmt nv12 -c:v rawvideo", "nut"},
                      Encoding{"bottom_up_rgb", "-pix_fmt bgr24 -c:v rawvideo", "avi"},
                      Encoding{"deep_rgb", "-pix_fmt rgb48be -c:v png", "mov"},
                      Encoding{"palette", "-vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse'", "gif"},
                      Encoding{"wide_pixels", "-vf scale=160:180,setsar=2 -c:v mpeg4 -q:v 2", "mp4"},
                      Encoding{"narrow_pixels", "-vf scale=400:180,setsar=4/5 -c:v mpeg4 -q:v 2", "mkv"},
                      Encoding{"b_frames_without_stamps", "-c:v mpeg4 -bf 2 -q:v 2", "avi"},
                      Encoding{"program_stream", "-c:v mpeg2video -bf 2 -q:v 2", "mpg"},
                      Encoding{"no_container", "-c:v mpeg2video -bf 2 -q:v 2", "m2v"},
                      Encoding{"late_start", "-c:v mpeg4 -q:v 2 -output_ts_offset 5000", "mkv"},
                      Encoding{"clock_wraps", "-c:v mpeg2video -bf 2 -q:v 2 -output_ts_offset 95441.7", "ts"},
                      Encoding{"av1", "-pix_fmt yuv420p -c:v libaom-av1 -cpu-used 8 -usage realtime -crf 10", "webm"}),
    [](const auto& each) { return each.param.name; });

TEST(VideoReader, TurnsAndMirrorsAsFfmpegDoes) {
  const testing::Scratch scratch;
  const Path plain = ffmpeg(kSource + " -frames:v 2 -c:v mpeg4 -q:v 2", scratch / "plain.mp4");
  for (const char* turn : {"90", "180", "270", "0 -display_hflip", "90 -display_hflip", "270 -display_vflip", "20"}) {
    const Path turned =
        ffmpeg(std::format("-display_rotation {} -i {} -c copy", turn, plain.string()), scratch / "turned.mp4");
    const Path shown = ffmpeg(std::format("-i {} -frames:v 1", turned.string()), scratch / "shown.png");
    EXPECT_EQ(VideoReader(turned).info().size, VideoReader(shown).info().size) << turn;
    EXPECT_LT(difference(first_picture(turned), first_picture(shown)), 0.02) << turn;
  }
}

TEST(VideoReader, ShowsOnlyTheEarlierField) {
  const testing::Scratch scratch;
  for (const auto& [order, level] : {std::pair("tff", 0.0F), std::pair("bff", 1.0F)}) {
    const Path video =
        ffmpeg(std::format("-f lavfi -i 'color=s=320x180:d=0.1,geq=16+219*mod(Y\\,2):128:128,setfield={}' "
                           "-c:v mpeg2video -q:v 1 -flags +ildct+ilme",
                           order),
               scratch / "fields.ts");
    EXPECT_THAT(first_picture(video), ::testing::Each(::testing::FloatNear(level, 0.03F))) << order;
  }
}

TEST(VideoReader, LaysTransparencyOnWhiteAndReadsGrey) {
  const testing::Scratch scratch;
  const std::string black = "-f lavfi -i color=black@0.25:s=32x18,format=rgba -frames:v 1";
  EXPECT_THAT(first_picture(ffmpeg(black, scratch / "a.png")), ::testing::Each(::testing::FloatNear(0.75F, 0.01F)));
  const std::string grey = "-f lavfi -i color=0x202020:s=32x18,format=rgb24 -frames:v 1 -pix_fmt gray16be";
  EXPECT_THAT(first_picture(ffmpeg(grey, scratch / "g.png")), ::testing::Each(::testing::FloatNear(0.125F, 0.01F)));
}

TEST(VideoReader, RunsOnAcrossAJumpAndAChangeOfSize) {
  const testing::Scratch scratch;
  const std::string common = kSource + " -t 2 -c:v mpeg2video -bf 2 -q:v 2 ";
  for (const char* offset : {"0", "4000"}) {
    write_file(scratch / "joined.ts",
               testing::text_of(ffmpeg(common + "-output_ts_offset 1000", scratch / "a.ts")) +
                   testing::text_of(ffmpeg(common + "-s 480x270 -output_ts_offset " + offset, scratch / "b.ts")));
    VideoReader reader(scratch / "joined.ts");
    const std::vector<Frame> frames = read_all(reader);
    EXPECT_NEAR(reader.tally().duration.count(), 4, 0.05);
    EXPECT_EQ(frames.back().size, kSize);
    EXPECT_LT(difference(rgb_of(frames[frames.size() - 50], kSize), rgb_of(frames[0], kSize)), 0.015);
    EXPECT_THAT(reader.tally().warnings, Contains(HasSubstr("clock jumps")));
  }
}

TEST(VideoReader, KeepsAPauseAndReportsIt) {
  const testing::Scratch scratch;
  VideoReader reader(
      ffmpeg(kSource + " -vf 'setpts=PTS+gte(T\\,2)*60/TB' -fps_mode passthrough -c:v mpeg4", scratch / "v.mkv"));
  EXPECT_NEAR(read_all(reader).back().time.count(), 63.96, 1e-3);
  EXPECT_THAT(reader.tally().warnings, ::testing::ElementsAre(HasSubstr("no pictures from 2.0 s to 62.0 s")));
}

TEST(VideoReader, SaysWhatItHadToGuessOrLeave) {
  const testing::Scratch scratch;
  const auto read = [](const Path& file, const ReaderOptions& options = {}) {
    VideoReader reader(file, options);
    read_all(reader);
    return reader.tally();
  };
  const Path raw = ffmpeg(kSource + " -c:v libopenh264", scratch / "raw.h264");
  EXPECT_THAT(read(raw).warnings, Contains(HasSubstr("no frame rate")));
  EXPECT_NEAR(read(raw, {.rate = 10}).duration.count(), 10, 0.01);

  write_file(scratch / "joined.ts", testing::text_of(ffmpeg(kSource, scratch / "a.ts")) +
                                        testing::text_of(ffmpeg(kSource + " -mpegts_start_pid 500", scratch / "b.ts")));
  EXPECT_THAT(read(scratch / "joined.ts").warnings, Contains(HasSubstr("another video stream")));

  const std::string photo = testing::text_of(ffmpeg(kSource + " -frames:v 1", scratch / "a.jpg"));
  write_file(scratch / "a.jpg", photo.substr(0, photo.size() / 2));
  EXPECT_THAT(read(scratch / "a.jpg").warnings, Contains(HasSubstr("damaged")));
}

TEST(VideoReader, WarnsOfACutOffFile) {
  const testing::Scratch scratch;
  for (const char* name : {"v.mp4", "v.mkv", "v.avi"}) {
    const std::string whole =
        testing::text_of(ffmpeg(kSource + " -c:v mpeg4 -q:v 2 -movflags faststart", scratch / name));
    write_file(scratch / name, whole.substr(0, whole.size() / 2));
    VideoReader reader(scratch / name);
    EXPECT_NEAR(read_all(reader).size(), 50, 12) << name;
    EXPECT_THAT(reader.tally().warnings, Contains(HasSubstr(name)));
  }
}

TEST(VideoReader, SurvivesRandomDamage) {
  const testing::Scratch scratch;
  std::mt19937 random(1);
  for (const char* name : {"v.mp4", "v.mkv", "v.ts"}) {
    const std::string whole = testing::text_of(ffmpeg(kSource + " -s 64x36 -c:v mpeg4 -bf 2", scratch / name));
    for (int round = 0; round < 25; ++round) {
      std::string damaged = whole;
      for (int i = 0; i < 30; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
      write_file(scratch / name, damaged);
      const std::string refusal = error_of([&] {
        VideoReader reader(scratch / name);
        reader.set_demand({5});
        EXPECT_TRUE(std::ranges::is_sorted(read_all(reader), {}, &Frame::time));
      });
      EXPECT_THAT(refusal, ::testing::AnyOf(IsEmpty(), HasSubstr(name)));
    }
  }
}

TEST(VideoReader, RefusesByNameAndCause) {
  const testing::Scratch scratch;
  write_file(scratch / "empty.mp4", "");
  write_file(scratch / "notes.txt", std::string(5000, 'a'));
  ffmpeg("-f lavfi -i sine=d=1", scratch / "sound.wav");
  for (const auto& [name, cause] :
       {std::pair("absent.mp4", "No such file"), std::pair("empty.mp4", "empty"), std::pair("notes.txt", "video"),
        std::pair("sound.wav", "has no video"), std::pair("", "folder"), std::pair("/dev/null", "V4L2")}) {
    EXPECT_THAT(error_of([&] { VideoReader(scratch / name); }), ::testing::AllOf(HasSubstr(name), HasSubstr(cause)));
  }
}

TEST(VideoReader, SkipsUnwantedFramesButKeepsTheirNumbers) {
  const testing::Scratch scratch;
  for (const char* codec : {"mpeg4 -bf 3", "mjpeg"}) {
    const Path video = ffmpeg(std::format("{} -q:v 2 -c:v {}", kSource, codec), scratch / "v.mkv");
    VideoReader whole(video);
    const std::vector<Frame> all = read_all(whole);
    for (const int threads : {1, 3}) {
      VideoReader thinned(video, {.threads = threads});
      thinned.set_demand({5});
      const std::vector<Frame> some = read_all(thinned);
      EXPECT_NEAR(some.size(), 20, 1);
      for (const Frame& frame : some) {
        EXPECT_EQ(frame.time, all[frame.index].time);
        EXPECT_EQ(rgb_of(frame, kSize), rgb_of(all[frame.index], kSize));
      }
      EXPECT_EQ(thinned.tally().frames, 100);
      EXPECT_NEAR(thinned.tally().duration.count(), 4, 1e-6);
      EXPECT_LT(thinned.tally().decoded_frames, 60) << codec;
    }
  }
}

TEST(VideoReader, ReplaysEveryFrameBehindTheAnalysis) {
  const testing::Scratch scratch;
  VideoReader reader(ffmpeg(kSource + " -c:v mpeg4 -bf 2", scratch / "v.mp4"), {.replay = true});
  reader.set_demand({2});
  int64_t replayed = 0;
  const auto catch_up = [&](Seconds until) {
    while (const std::optional<Frame> frame = reader.replay(until)) {
      EXPECT_LT(frame->time, until);
      EXPECT_EQ(frame->index, replayed++);
    }
  };
  while (const std::optional<Frame> frame = reader.next()) catch_up(frame->time - 1s);
  catch_up(Seconds::max());
  EXPECT_EQ(replayed, 100);
}

TEST(VideoReader, ShowsRealAwkwardFilesLikeTheirCleanTwin) {
  const std::optional<Path> folder = testing::test_data("data/awkward");
  if (!folder) GTEST_SKIP() << "SACCADE_TEST_DATA is not set";
  const auto at_three_seconds = [&](const char* name) {
    VideoReader reader(*folder / name);
    const std::vector<Frame> frames = read_all(reader);
    return rgb_of(*std::ranges::min_element(frames, {}, [](const Frame& f) { return std::chrono::abs(f.time - 3s); }),
                  {80, 45});
  };
  const std::vector<float> truth = at_three_seconds("still.png");
  for (const char* name :
       {"reference.mp4", "vfr.mp4", "wrap.ts", "clock_reset.ts", "raw.h264", "rotated.mp4", "odd_size.webm",
        "size_change.ts", "interlaced.mpg", "cover_first.mp4", "exif_rotated.jpg"}) {
    EXPECT_LT(difference(at_three_seconds(name), truth), 0.015) << name;
  }
  EXPECT_LT(difference(at_three_seconds("hdr.mov"), truth), 0.06);
}

}  // namespace
}  // namespace saccade::media
