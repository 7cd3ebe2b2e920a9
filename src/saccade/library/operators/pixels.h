#pragma once

#include "saccade/base/frame.h"
#include "saccade/library/match/picture.h"

namespace saccade::operators {

/// `size`, or less so that its shorter side has at most `lines` and its longer one four times that.
Size within_lines(Size size, int lines);

/// The frame at that size, as displayed.
match::Picture picture_of(const Frame& frame, Size size);

/// The frame itself if it is small enough, and else a copy within `lines` that takes 12 bits a pixel.
Frame shrunk(Frame frame, int lines);

}  // namespace saccade::operators
