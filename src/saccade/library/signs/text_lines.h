#pragma once

#include <array>
#include <vector>

#include "saccade/base/frame.h"
#include "saccade/image/image.h"

namespace saccade::signs {

/// Luma, red against green, and blue against yellow.
using Channels = std::array<Image<uint8_t>, 3>;

Channels channels_of(const Frame& frame, Size size);

/// A row of shapes that may be letters, in one channel and on one side of one level.
struct TextLine {
  Box box;
  int channel = 0;
  int level = 0;
  bool light = false;
  double promise = 0;  ///< The log odds that it is text.
};

/// The most promising first. The same text comes several times, at different levels.
std::vector<TextLine> find_lines(const Channels& channels);

}  // namespace saccade::signs
