#include "saccade/base/words.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <numeric>
#include <utility>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

/// Unicode does not take these letters apart, but people type them without their strokes.
UChar32 without_stroke(UChar32 letter) {
  constexpr std::u32string_view kStroked = U"øłđħı", kPlain = U"oldhi";
  const size_t found = kStroked.find(letter);
  return found == std::u32string_view::npos ? letter : kPlain[found];
}

bool stands_alone(UChar32 letter) {
  const int32_t breaking = u_getIntPropertyValue(letter, UCHAR_LINE_BREAK);
  return breaking == U_LB_IDEOGRAPHIC || breaking == U_LB_COMPLEX_CONTEXT;
}

}  // namespace

std::string utf8_text(std::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
  if (text != bytes || text.find('\0') != std::string::npos) throw Error("it is not UTF-8 text; save it as that");
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::vector<std::string> words_of(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normaliser = icu::Normalizer2::getNFKDInstance(status);
  if (U_FAILURE(status)) throw Error("Unicode's tables cannot be loaded: {}", u_errorName(status));
  const icu::UnicodeString letters = normaliser->normalize(icu::UnicodeString::fromUTF8(text), status).foldCase();

  std::vector<std::string> words;
  bool inside = false;
  for (int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 letter = letters.char32At(at);
    if (ublock_getCode(letter) == UBLOCK_COMBINING_DIACRITICAL_MARKS) continue;
    const bool is_mark = (U_GET_GC_MASK(letter) & U_GC_M_MASK) != 0;
    if (!is_mark && !u_isalnum(letter)) {
      inside = false;
      continue;
    }
    if (words.empty() || (!is_mark && (!inside || stands_alone(letter)))) words.emplace_back();
    icu::UnicodeString(without_stroke(letter)).toUTF8String(words.back());
    if (!is_mark) inside = !stands_alone(letter);
  }
  return words;
}

std::string plain_words(std::string_view text) { return join(words_of(text), " "); }

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

}  // namespace saccade
