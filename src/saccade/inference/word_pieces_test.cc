#include "saccade/inference/word_pieces.h"

#include <gmock/gmock.h>

#include "saccade/base/text.h"
#include "saccade/inference/usual_case.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::ElementsAre;

class WordPiecesTest : public ::testing::Test {
 protected:
  WordPieces load(const std::string& text) {
    write_file(scratch_ / "vocab.txt", text);
    return WordPieces(scratch_ / "vocab.txt");
  }
  std::string recased(std::string_view line) { return join(in_usual_case(split_words(line), pieces_), " "); }

  testing::Scratch scratch_;
  WordPieces pieces_ = load("[UNK]\n[CLS]\n[SEP]\nOs\n##l\n##lo\nrain\nParis\nBBC\nRain\nfalls\n");
};

TEST_F(WordPiecesTest, SplitsAtSpacesPunctuationAndIdeographs) {
  std::vector<std::string_view> words;
  for (const Word& word : split_words(" São\u00A0Paulo's 東京\xFFok")) words.push_back(word.text);
  EXPECT_THAT(words, ElementsAre("São", "Paulo", "'", "s", "東", "京", "ok"));
}

TEST_F(WordPiecesTest, TakesTheLongestPieces) {
  EXPECT_THAT(pieces_.encode("Oslol"), ElementsAre(3, 5, 4));
  EXPECT_THAT(pieces_.encode("Oslox"), ElementsAre(0));
  EXPECT_THAT(testing::error_of([&] { load("a\nb\n"); }), ::testing::HasSubstr("no [CLS]"));
}

TEST_F(WordPiecesTest, GivesWordsTheirUsualCase) {
  EXPECT_EQ(recased("BBC: RAIN FALLS IN ZÜRICH"), "BBC : Rain falls in Zürich");
  EXPECT_EQ(recased("rain falls in paris"), "rain falls in Paris");
  EXPECT_EQ(recased("The UN is in PARIS"), "The UN is in Paris");
}

TEST_F(WordPiecesTest, SurvivesFuzzing) {
  const auto parse = [&](const std::string& line) {
    const std::vector<Word> words = split_words(line);
    const std::vector<std::string> usual = in_usual_case(words, pieces_);
    EXPECT_EQ(usual.size(), words.size());
    for (const std::string& word : usual) EXPECT_FALSE(pieces_.encode(word).empty());
  };
  EXPECT_GT(testing::fuzz({"İSTANBUL, straße 東京 🙂 e\u0301\u200D", "rain in oslo"}, parse), 0);
}

}  // namespace
}  // namespace saccade::inference
