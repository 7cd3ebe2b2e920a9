#pragma once

#include "saccade/library/signs/text_lines.h"

namespace saccade::signs {

/// How letters are told from what lies behind them.
enum class Segmentation {
  kLevel,   ///< By the level at which the line was found.
  kColour,  ///< By their likeness to the line's own colour, which also finds letters that the level lost.
};

/// The line with a margin, dark on white, without whatever reaches in from outside.
Image<uint8_t> cleaned_line(const Channels& channels, const TextLine& line, Segmentation segmentation);

/// At the size that Tesseract reads best, with white around it.
Image<uint8_t> scaled_for_ocr(const Image<uint8_t>& cleaned);

/// Whether not even one letter differs.
bool looks_the_same(const Image<uint8_t>& a, const Image<uint8_t>& b);

}  // namespace saccade::signs
