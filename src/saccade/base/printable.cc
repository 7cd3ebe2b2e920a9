#include "saccade/base/printable.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <format>

namespace saccade {
namespace {

/// Takes one character off the front, or one byte if that begins none, and then gives a negative `code`.
struct Character {
  UChar32 code = 0;
  std::string_view bytes;
};
Character take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const int available = static_cast<int>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int length = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, length, available, code);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro
  const Character first{code, text.substr(0, code < 0 ? 1 : length)};
  text.remove_prefix(first.bytes.size());
  return first;
}

bool is_unprintable(UChar32 code) {
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < ' ' || (code >= 0x7F && code <= 0x9F) || reorders;
}

std::string escape_unprintable(std::string_view text, bool keep_layout) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    const bool layout = code == '\n' || code == '\t' || (code == '\r' && text.starts_with('\n'));
    if (!is_unprintable(code) || (keep_layout && layout)) {
      shown += bytes;
    } else {
      for (const unsigned char byte : bytes) shown += std::format("\\x{:02x}", byte);
    }
  }
  return shown;
}

/// Only bytes from 80 to FF are ever escaped.
bool starts_with_escaped_byte(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  return text.size() >= 2 && kDigits.find(text[0], 8) != std::string_view::npos &&
         kDigits.find(text[1]) != std::string_view::npos;
}

}  // namespace

std::string printable_line(std::string_view text) { return escape_unprintable(text, false); }
std::string printable_lines(std::string_view text) { return escape_unprintable(text, true); }

std::string escape_bad_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const Character next = take_character(bytes);
    if (next.code < 0 || (next.bytes == kReplacementCharacter && starts_with_escaped_byte(bytes))) {
      for (const unsigned char byte : next.bytes) text += std::format("{}{:02X}", kReplacementCharacter, byte);
    } else {
      text += next.bytes;
    }
  }
  return text;
}

std::string restore_bad_utf8(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const Character next = take_character(text);
    if (next.bytes == kReplacementCharacter && starts_with_escaped_byte(text)) {
      bytes += static_cast<char>(std::stoi(std::string(text.substr(0, 2)), nullptr, 16));
      text.remove_prefix(2);
    } else {
      bytes += next.bytes;
    }
  }
  return bytes;
}

}  // namespace saccade
