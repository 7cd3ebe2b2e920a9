#include "saccade/inference/whisper_vocabulary.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::inference {
namespace {

/// In the order of their tokens.
constexpr std::string_view kLanguageCodes =
    "en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th ur hr bg lt la mi"
    " ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr pa si km sn yo so af oc ka be tg "
    "sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt haw ln ha ba jw su";

/// A vocabulary writes each byte as a visible character: as itself in Latin-1, or else as the next one from U+0100.
std::map<char16_t, char> bytes_by_character() {
  std::map<char16_t, char> bytes;
  char16_t spare = 0x100;
  for (char16_t byte = 0; byte < 0x100; ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    bytes[visible ? byte : spare++] = static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace

std::optional<int> language_token(const std::string& code) {
  if (code.empty()) return std::nullopt;
  std::vector<std::string_view> codes = split(kLanguageCodes, " ");
  if (const auto found = std::ranges::find(codes, lower(code)); found != codes.end()) {
    return WhisperToken::kFirstLanguage + static_cast<int>(found - codes.begin());
  }
  std::ranges::sort(codes);
  throw UsageError("{} is not one of the languages {}", quote(code), join({codes.begin(), codes.end()}, ", "));
}

WhisperVocabulary::WhisperVocabulary(const Path& file) : pieces_(WhisperToken::kEnd) {
  constexpr size_t kLargestFile = size_t{16} << 20U;
  const std::map<char16_t, char> bytes = bytes_by_character();
  const auto tokens = nlohmann::json::parse(read_file(file, kLargestFile), nullptr, /*allow_exceptions=*/false);
  for (const auto& [written, token] : tokens.items()) {
    if (!token.is_number_unsigned() || token.get<size_t>() >= pieces_.size()) continue;
    const icu::UnicodeString characters = icu::UnicodeString::fromUTF8(written);
    for (int i = 0; i < characters.length(); ++i) {
      if (const auto byte = bytes.find(characters[i]); byte != bytes.end())
        pieces_[token.get<size_t>()] += byte->second;
    }
  }
  // The last text token is empty.
  if (std::ranges::count(pieces_, "") > 1) throw Error("{}: not Whisper's vocabulary, or a damaged one", file.string());
}

std::string WhisperVocabulary::spell(std::span<const int> tokens) const {
  std::string bytes;
  for (const int token : tokens) bytes += pieces_.at(token);
  return bytes;
}

std::string spoken_words(const std::string& bytes) {
  constexpr std::u32string_view kOpening = U"[(*♪♫（【", kClosing = U"])*♪♫）】";
  constexpr UChar32 kReplacement = 0xFFFD;
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(bytes);
  icu::UnicodeString kept;
  std::optional<char32_t> awaited;
  bool has_word = false;
  for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UChar32 character = text.char32At(i);
    if (awaited) {
      if (static_cast<char32_t>(character) == *awaited) awaited.reset();
    } else if (const size_t kind = kOpening.find(character); kind != std::u32string_view::npos) {
      awaited = kClosing[kind];
    } else if (u_isUWhiteSpace(character) || u_charType(character) == U_CONTROL_CHAR) {
      if (kept[kept.length() - 1] != u' ') kept += u' ';
    } else if (character != kReplacement) {
      kept += character;
      has_word = has_word || u_isalnum(character);
    }
  }
  std::string words;
  if (has_word) kept.trim().toUTF8String(words);
  return words;
}

}  // namespace saccade::inference
