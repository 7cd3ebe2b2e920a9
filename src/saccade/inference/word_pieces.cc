#include "saccade/inference/word_pieces.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::inference {

std::vector<Word> split_words(std::string_view line) {
  std::vector<Word> words;
  const auto* bytes = reinterpret_cast<const uint8_t*>(line.data());
  bool within_word = false;
  for (size_t end = 0; end < line.size();) {
    const size_t start = end;
    UChar32 character = 0;
    U8_NEXT(bytes, end, line.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (character < 0 || u_isUWhiteSpace(character) || u_charType(character) == U_CONTROL_CHAR) {
      within_word = false;
      continue;
    }
    if (!within_word && u_charType(character) == U_FORMAT_CHAR) continue;
    const bool punctuation = (U_GET_GC_MASK(character) & (U_GC_P_MASK | U_GC_S_MASK)) != 0;
    const bool alone = punctuation || u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC);
    if (within_word && !alone) {
      words.back().text = {words.back().text.begin(), line.begin() + end};
    } else {
      words.push_back({line.substr(start, end - start), punctuation});
    }
    within_word = !alone;
  }
  return words;
}

WordPieces::WordPieces(const Path& file) {
  constexpr size_t kLargestFile = size_t{16} << 20U;
  const std::string text = read_file(file, kLargestFile);
  int64_t token = 0;
  for (const std::string_view piece : split(text, "\n")) tokens_.emplace(piece, token++);
  for (const char* needed : {"[CLS]", "[SEP]", "[UNK]"}) {
    if (!find(needed)) throw Error("{}: not a WordPiece vocabulary: it has no {}", file.string(), needed);
  }
}

std::optional<int64_t> WordPieces::find(const std::string& piece) const {
  const auto found = tokens_.find(piece);
  return found == tokens_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<int64_t> WordPieces::encode(const std::string& word) const {
  constexpr size_t kLongestWord = 100;
  std::vector<int64_t> tokens;
  for (size_t start = 0; start < word.size();) {
    size_t length = word.size() <= kLongestWord ? word.size() - start : 0;
    std::optional<int64_t> token;
    while (length > 0 && !(token = find((start > 0 ? "##" : "") + word.substr(start, length)))) --length;
    if (!token) return {tokens_.at("[UNK]")};
    tokens.push_back(*token);
    start += length;
  }
  return tokens;
}

}  // namespace saccade::inference
