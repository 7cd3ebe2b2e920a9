#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace saccade {

/// A text file's bytes without a byte-order mark. Throws unless they are UTF-8.
std::string utf8_text(std::string_view bytes);

/// The words of UTF-8 text, for comparing: without case, accents or punctuation. In scripts that are written without
/// spaces, each letter is a word.
std::vector<std::string> words_of(std::string_view text);

/// The same, with a space between them.
std::string plain_words(std::string_view text);

/// How many bytes must be added, removed or changed to make one of the other.
size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace saccade
