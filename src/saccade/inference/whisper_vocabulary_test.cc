#include "saccade/inference/whisper_vocabulary.h"

#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

TEST(WhisperVocabulary, SpellsBytesAndRefusesAShortFile) {
  const testing::Scratch scratch;
  std::string json = R"({"ĠZ": 0, "Ã": 1, "¼rich": 2)";
  write_file(scratch / "short.json", json + "}");
  EXPECT_THAT(testing::error_of([&] { WhisperVocabulary(scratch / "short.json"); }), ::testing::HasSubstr("damaged"));
  for (int token = 3; token < WhisperToken::kEnd; ++token) json += std::format(R"(, "t{0}": {0})", token);
  write_file(scratch / "vocab.json", json + "}");
  EXPECT_EQ(WhisperVocabulary(scratch / "vocab.json").spell(std::vector{0, 1, 2}), " Zürich");
}

TEST(WhisperVocabulary, KnowsLanguages) {
  EXPECT_EQ(language_token(""), std::nullopt);
  EXPECT_EQ(language_token("EN"), WhisperToken::kFirstLanguage);
  EXPECT_EQ(language_token("su"), WhisperToken::kFirstLanguage + WhisperToken::kLanguages - 1);
  EXPECT_THROW(language_token("english"), UsageError);
}

TEST(SpokenWords, LeavesOutRemarksAndBrokenCharacters) {
  EXPECT_EQ(spoken_words(" Good [Music]  morning,\nZürich\xC3"), "Good morning, Zürich");
  for (const char* wordless : {"", " (applause)", " ♪ la la ♪", " ...", " [BLANK"})
    EXPECT_EQ(spoken_words(wordless), "");
}

TEST(SpokenWords, SurvivesFuzzing) {
  const auto parse = [](const std::string& bytes) {
    const std::string words = spoken_words(bytes);
    EXPECT_NO_THROW(std::ignore = nlohmann::json(words).dump());  // which checks the UTF-8
    EXPECT_EQ(spoken_words(words), words);
  };
  EXPECT_GT(testing::fuzz({" Grüße (aus) 東京 ♪ la ♪ 🙂"}, parse), 0);
}

}  // namespace
}  // namespace saccade::inference
