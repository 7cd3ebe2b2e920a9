#pragma once

#include <span>
#include <string>
#include <vector>

#include "saccade/inference/word_pieces.h"

namespace saccade::inference {

/// A line's words as running text would have them, since a cased model finds names by their capitals. Words in
/// capitals, and lines without any, are recased by what the vocabulary holds. Accents are composed.
std::vector<std::string> in_usual_case(std::span<const Word> words, const WordPieces& vocabulary);

}  // namespace saccade::inference
