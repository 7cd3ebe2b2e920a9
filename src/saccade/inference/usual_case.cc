#include "saccade/inference/usual_case.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <limits>

namespace saccade::inference {
namespace {

struct Spellings {
  std::string given, small, capitalised, capitals;

  [[nodiscard]] bool has_small_letters() const { return given != capitals; }
  [[nodiscard]] bool has_capitals() const { return given != small; }
};

Spellings spellings_of(std::string_view word) {
  const auto utf8 = [](const icu::UnicodeString& text) {
    std::string bytes;
    text.toUTF8String(bytes);
    return bytes;
  };
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString given = icu::UnicodeString::fromUTF8(word);
  if (const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status))
    given = composer->normalize(given, status);
  const icu::Locale& root = icu::Locale::getRoot();
  const int second = given.moveIndex32(0, 1);
  const std::string initial = utf8(icu::UnicodeString(given, 0, second).toUpper(root));
  return {utf8(given), utf8(icu::UnicodeString(given).toLower(root)),
          initial + utf8(icu::UnicodeString(given, second).toLower(root)),
          utf8(icu::UnicodeString(given).toUpper(root))};
}

/// Whether even a title leaves it small.
bool is_minor_word(const std::string& small) {
  constexpr std::array kWords{"a",  "an",   "and", "are", "at", "by", "da", "de",  "del", "do",  "for", "from", "in",
                              "is", "near", "of",  "on",  "or", "s",  "t",  "the", "to",  "via", "was", "with"};
  // In a caption, these would make a newspaper of the place before them.
  constexpr std::array kTimes{"now", "today", "tomorrow", "tonight", "yesterday"};
  return std::ranges::count(kWords, small) + std::ranges::count(kTimes, small) > 0;
}

std::string recase(const Spellings& word, bool in_title, const WordPieces& vocabulary) {
  constexpr int64_t kUnknown = std::numeric_limits<int64_t>::max();
  const auto rarity = [&](const std::string& spelling) { return vocabulary.find(spelling).value_or(kUnknown); };
  const int64_t small = rarity(word.small), capitalised = rarity(word.capitalised);
  if (is_minor_word(word.small)) return word.small;
  if (rarity(word.capitals) < std::min(small, capitalised)) return word.capitals;
  // Common words are parts of names too, as in "Salt Lake City".
  const bool common = in_title ? small != kUnknown && capitalised == kUnknown : small < capitalised;
  return common ? word.small : word.capitalised;
}

}  // namespace

std::vector<std::string> in_usual_case(std::span<const Word> words, const WordPieces& vocabulary) {
  constexpr size_t kLongestAcronym = 3;
  std::vector<Spellings> line;
  for (const Word& word : words) line.push_back(spellings_of(word.text));
  const bool all_capitals = std::ranges::none_of(line, &Spellings::has_small_letters);
  const bool all_small = std::ranges::none_of(line, &Spellings::has_capitals);

  std::vector<std::string> recased;
  for (const Spellings& word : line) {
    const bool shouted = !word.has_small_letters() && (all_capitals || word.given.size() > kLongestAcronym);
    recased.push_back(shouted || all_small ? recase(word, shouted, vocabulary) : word.given);
  }
  return recased;
}

}  // namespace saccade::inference
