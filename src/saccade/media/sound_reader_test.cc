#include "saccade/media/sound_reader.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "saccade/testing/fixtures.h"

namespace saccade::media {
namespace {

class SoundReaderTest : public ::testing::Test {
 protected:
  static constexpr int kRate = 16000;

  static std::vector<float> all_of(const Path& file) { return SoundReader(file, kRate).read(60 * kRate); }
  static double seconds_of(const std::vector<float>& samples) { return 1.0 * samples.size() / kRate; }
  static double first_sound(const std::vector<float>& samples) {
    return 1.0 * (std::ranges::find_if(samples, [](float x) { return std::abs(x) > 0.05; }) - samples.begin()) / kRate;
  }

  const std::string pictures_ = " -f lavfi -i color=s=32x32:d=3 ";
  testing::Scratch scratch_;
};

TEST_F(SoundReaderTest, GivesTheSameSamplesInPiecesOfAnySize) {
  const Path file = testing::ffmpeg("-f lavfi -i sine=d=1", scratch_ / "tone.flac");
  const std::vector<float> whole = all_of(file);
  EXPECT_EQ(whole.size(), kRate);
  SoundReader reader(file, kRate);
  std::vector<float> joined;
  for (std::vector<float> piece; !(piece = reader.read(777)).empty();)
    joined.insert(joined.end(), piece.begin(), piece.end());
  EXPECT_EQ(joined, whole);
}

TEST_F(SoundReaderTest, CountsFromTheFirstPicture) {
  const Path late = testing::ffmpeg(pictures_ + "-itsoffset 1.5 -f lavfi -i sine=d=1 -c:a flac", scratch_ / "late.mkv");
  EXPECT_NEAR(first_sound(all_of(late)), 1.5, 0.01);
  EXPECT_NEAR(seconds_of(SoundReader(late, kRate, SoundReader::Timing::kAsStored).read(size_t{9} * kRate)), 1, 0.01);
  const Path early = testing::ffmpeg(
      "-itsoffset 1" + pictures_ + "-f lavfi -i sine=d=3 -c:a flac -fps_mode passthrough", scratch_ / "early.mkv");
  SoundReader reader(early, kRate);
  EXPECT_NEAR(seconds_of(reader.read(size_t{9} * kRate)), 3, 0.01);
  EXPECT_NEAR(reader.lead().count(), 1, 0.01);
}

TEST_F(SoundReaderTest, KeepsTimeThroughDamageAndAChangeOfChannels) {
  const auto part = [&](const std::string& options, const char* name) {
    return testing::text_of(testing::ffmpeg("-f lavfi -i sine=d=4 -c:a mp2 " + options, scratch_ / name));
  };
  std::string bytes = part("-ac 1 -ar 48000", "mono.ts");
  std::fill_n(&bytes[bytes.size() / 2], bytes.size() / 5, 0);
  write_file(scratch_ / "joined.ts", bytes + part("-ac 2 -ar 44100", "stereo.ts"));
  EXPECT_NEAR(seconds_of(all_of(scratch_ / "joined.ts")), 8, 0.2);
}

TEST_F(SoundReaderTest, TellsNoSoundFromNoFile) {
  SoundReader mute(testing::ffmpeg(pictures_, scratch_ / "mute.mp4"), kRate);
  EXPECT_FALSE(mute.has_sound());
  EXPECT_TRUE(mute.read(100).empty());
  EXPECT_THAT(testing::error_of([&] { all_of(scratch_ / "absent.mp4"); }), ::testing::HasSubstr("absent.mp4"));
}

}  // namespace
}  // namespace saccade::media
