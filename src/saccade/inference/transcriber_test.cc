#include "saccade/inference/transcriber.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "saccade/media/sound_reader.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

class TranscriberTest : public ::testing::Test {
 protected:
  static constexpr int kRate = Transcriber::kSampleRate;

  static std::vector<float> sound_of(const Path& file) { return media::SoundReader(file, kRate).read(60 * kRate); }

  static std::vector<Utterance> transcribe(const Transcriber& transcriber, std::span<const float> sound) {
    return transcriber.transcribe([&](size_t wanted) {
      const std::span<const float> piece = sound.first(std::min(wanted, sound.size()));
      sound = sound.subspan(piece.size());
      return std::vector(piece.begin(), piece.end());
    });
  }

  Model model_ = find_model(kDefaultTranscriber);
  std::vector<float> sentence_ = sound_of(SACCADE_SAMPLES "/spoken_city.opus");
  testing::Scratch scratch_;
};

TEST_F(TranscriberTest, WritesDownLongSoundWithItsTimesAndNothingForMusic) {
  if (!model_.installed()) GTEST_SKIP() << "needs 'saccade models pull " << kDefaultTranscriber << "'";
  const Transcriber transcriber(model_, 1);
  const std::vector<int> starts{2, 30, 70};  // the first window ends within the second
  std::vector<float> sound(80 * kRate);
  for (const int start : starts) std::ranges::copy(sentence_, sound.begin() + start * kRate);
  const std::vector<Utterance> said = transcribe(transcriber, sound);
  ASSERT_EQ(said.size(), starts.size());
  for (size_t i = 0; i < starts.size(); ++i) {
    EXPECT_THAT(said[i].text, ::testing::HasSubstr("arrived in Chicago late on Tuesday"));
    EXPECT_NEAR(said[i].span.start.count(), starts[i], 1);
    EXPECT_NEAR(said[i].span.end.count(), starts[i] + 1.0 * sentence_.size() / kRate, 1);
  }

  const std::string tune = "-f lavfi -i 'aevalsrc=sin(1382*t*2^(floor(4*mod(t\\,2))/6))*exp(-12*mod(t\\,0.25)):d=6'";
  EXPECT_TRUE(transcribe(transcriber, sound_of(testing::ffmpeg(tune, scratch_ / "tune.wav"))).empty());
}

TEST_F(TranscriberTest, NeedsItsModelOnlyWhenThereIsSomethingToHear) {
  model_.file = scratch_ / "absent.onnx";
  const Transcriber transcriber(model_, 1);
  EXPECT_TRUE(transcribe(transcriber, {}).empty());
  EXPECT_TRUE(transcribe(transcriber, std::vector<float>(70 * kRate)).empty());
  EXPECT_THAT(testing::error_of([&] { transcribe(transcriber, sentence_); }), ::testing::HasSubstr("absent.onnx"));
}

}  // namespace
}  // namespace saccade::inference
