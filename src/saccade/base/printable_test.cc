#include "saccade/base/printable.h"

#include <gmock/gmock.h>
#include <unicode/ustring.h>

#include <random>

#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

TEST(Printable, EscapesWhatATerminalActsOn) {
  EXPECT_EQ(printable_line("a\033[2J\a\n\t\x7F"), R"(a\x1b[2J\x07\x0a\x09\x7f)");
  EXPECT_EQ(printable_line("\xC2\x9B|\x9B|\xE2\x80"), R"(\xc2\x9b|\x9b|\xe2\x80)");
  EXPECT_EQ(printable_line(std::string("\xE2\x80") + "\xAE"), R"(\xe2\x80\xae)");
  EXPECT_EQ(printable_line("Bär 映画 🎬"), "Bär 映画 🎬");
  EXPECT_EQ(printable_lines("a\tb\r\nc\rd\n"), "a\tb\r\nc\\x0dd\n");
}

TEST(EscapeBadUtf8, ChangesOnlyWhatItMust) {
  EXPECT_EQ(escape_bad_utf8("B\xE4r"), "B\uFFFDE4r");
  EXPECT_EQ(escape_bad_utf8("Bär %E4 \\xe4 \uFFFD.jpg"), "Bär %E4 \\xe4 \uFFFD.jpg");
  EXPECT_EQ(escape_bad_utf8("\uFFFDE4"), "\uFFFDEF\uFFFDBF\uFFFDBDE4");
}

bool is_valid_utf8(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

void expect_round_trip(const std::string& name) {
  const std::string text = escape_bad_utf8(name);
  EXPECT_TRUE(is_valid_utf8(text));
  EXPECT_EQ(restore_bad_utf8(text), name);
}

TEST(EscapeBadUtf8, GivesValidTextFromWhichTheBytesComeBack) {
  const std::vector<std::string> pieces{"\uFFFD", "E4", "F", "8", "\xE4", "\xEF", "\xBF", "\xBD", "ä", "\xED\xA0\x80"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string name;
    for (int i = 0; i < round % 8; ++i) name += pieces[random() % pieces.size()];
    expect_round_trip(name);
  }
  testing::fuzz(pieces, [](const std::string& bytes) {
    expect_round_trip(bytes);
    EXPECT_LE(restore_bad_utf8(bytes).size(), bytes.size());
  });
}

}  // namespace
}  // namespace saccade
