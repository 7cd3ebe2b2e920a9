#pragma once

#include "saccade/library/signs/text_lines.h"

namespace saccade::signs {

/// How letters are told from what lies behind them.
enum class Key {
  kLevel,   ///< By the level at which the line was found.
  kColour,  ///< By their likeness to the line's own colour, which also finds letters that the level lost.
};

/// The line with a margin, dark on white, without whatever reaches in from outside.
Bytes ink_of(const Channels& channels, const TextLine& line, Key key);

/// At the size that Tesseract reads best, with white around it.
Bytes typeset(const Bytes& ink);

/// Whether not even one letter differs.
bool looks_the_same(const Bytes& a, const Bytes& b);

}  // namespace saccade::signs
