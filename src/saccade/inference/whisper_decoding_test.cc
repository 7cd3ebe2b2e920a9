#include "saccade/inference/whisper_decoding.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "saccade/inference/whisper_vocabulary.h"

namespace saccade::inference {
namespace {

using ::testing::ElementsAre;

class WhisperDecodingTest : public ::testing::Test {
 protected:
  static constexpr int kGerman = WhisperToken::kFirstLanguage + 2;
  static int at(double seconds) { return WhisperToken::kFirstTime + static_cast<int>(std::lround(seconds * 50)); }

  /// With a model that hears German, and then says `script` with this much confidence.
  WindowTranscript decode(std::vector<int> script, const DecodingHints& hints = {.length = 30s}, float logit = 30) {
    script.insert(script.begin(), {first_guess_, WhisperToken::kTranscribe});
    fed_.clear();
    const auto step = [&](int token) {
      const int next = fed_.size() < script.size() ? script[fed_.size()] : WhisperToken::kEnd;
      fed_.push_back(token);
      std::ranges::fill(logits_, 0.0F);
      logits_[next] = next < WhisperToken::kEnd ? logit : 30;
      return std::span<const float>(logits_);
    };
    return decode_window(step, hints);
  }

  int first_guess_ = kGerman;
  std::vector<int> fed_;
  std::vector<float> logits_ = std::vector<float>(WhisperToken::kCount);
};

TEST_F(WhisperDecodingTest, ReadsPhrasesWithTheirTimes) {
  const WindowTranscript transcript = decode({at(0.5), 1, 2, at(3), at(4), 3, at(6)});
  ASSERT_EQ(transcript.phrases.size(), 2U);
  EXPECT_THAT(transcript.phrases[0].tokens, ElementsAre(1, 2));
  EXPECT_NEAR(transcript.phrases[0].score, 1, 0.01);
  EXPECT_DOUBLE_EQ(transcript.phrases[1].span.start.count(), 4);
  EXPECT_DOUBLE_EQ(transcript.phrases[1].span.end.count(), 6);
  EXPECT_EQ(transcript.language, kGerman);
  EXPECT_EQ(transcript.settled, 30s);

  decode({at(0), 1, at(1)}, {.length = 30s, .language = WhisperToken::kFirstLanguage});
  EXPECT_EQ(fed_.at(1), WhisperToken::kFirstLanguage);
}

TEST_F(WhisperDecodingTest, LeavesAPhraseThatIsCutOffToTheNextWindow) {
  for (const std::vector<int>& script :
       {std::vector{at(0), 1, at(25), at(25)}, {at(0), 1, at(25), at(25), 2, at(30)}}) {
    const WindowTranscript transcript = decode(script, {.length = 30s, .goes_on = true});
    EXPECT_EQ(transcript.phrases.size(), 1U);
    EXPECT_DOUBLE_EQ(transcript.settled.count(), 25);
  }
}

TEST_F(WhisperDecodingTest, DropsLoopsGuessesAndWhatIsNotSpeech) {
  std::vector<int> loop{at(0)};
  for (int i = 0; i < 100; ++i) loop.push_back(i % 3);
  EXPECT_TRUE(decode(loop).phrases.empty());
  EXPECT_LT(fed_.size(), 30U);
  EXPECT_TRUE(decode({at(0), 1, 2, at(3)}, {.length = 30s}, 9).phrases.empty());
  first_guess_ = WhisperToken::kNoSpeech;
  EXPECT_TRUE(decode({at(0), 1, 2, at(3)}).phrases.empty());
  EXPECT_EQ(fed_.size(), 1U);
}

TEST_F(WhisperDecodingTest, ListensAgainFromLaterIfItNoticedSpeechButWroteNone) {
  EXPECT_EQ(decode({at(0), 1, 2, at(3)}, {.length = 30s}, 9).settled, 8s);
  first_guess_ = WhisperToken::kNoSpeech;
  EXPECT_EQ(decode({}).settled, 30s);
}

TEST_F(WhisperDecodingTest, KeepsOrderAndMovesOnWhateverTheModelSays) {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<int> script(random() % 16);
    for (int& token : script) token = random() % 2 == 0 ? at(random() % 31) : static_cast<int>(random() % 3);
    const DecodingHints hints{.length = Seconds(1 + random() % 30), .goes_on = round % 2 == 0};
    const WindowTranscript transcript = decode(script, hints);
    Seconds reached{};
    for (const WindowTranscript::Phrase& phrase : transcript.phrases) {
      EXPECT_LE(reached, phrase.span.start);
      EXPECT_LT(phrase.span.start, phrase.span.end);
      reached = phrase.span.end;
    }
    EXPECT_GE(transcript.settled, std::max<Seconds>(reached, 1s));
    EXPECT_LE(transcript.settled, hints.length);
  }
}

}  // namespace
}  // namespace saccade::inference
