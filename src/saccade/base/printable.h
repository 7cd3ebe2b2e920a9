#pragma once

#include <string>
#include <string_view>

// Text from names and files, made fit for a terminal or for JSON.
namespace saccade {

/// Control characters, those that reorder text, and bytes that are not UTF-8 become \xNN.
std::string printable_line(std::string_view text);

/// The same, but line ends and tabs stay.
std::string printable_lines(std::string_view text);

inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";  ///< U+FFFD.

/// Valid UTF-8, and different for different bytes. Each byte that is not UTF-8 becomes U+FFFD and two capital
/// hexadecimal digits, as do the three of a U+FFFD that would be taken for such an escape.
std::string escape_bad_utf8(std::string_view bytes);

/// The inverse of that.
std::string restore_bad_utf8(std::string_view text);

}  // namespace saccade
