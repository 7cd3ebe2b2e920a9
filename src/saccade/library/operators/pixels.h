#pragma once

#include "saccade/image/image.h"

namespace saccade::operators {

/// `size`, or less so that its shorter side has at most `lines` and its longer one four times that.
Size within_lines(Size size, int lines);

/// The luma of the frame at that size, as displayed.
Image<uint8_t> picture_of(const Frame& frame, Size size);

/// The frame itself if it is small enough, and else a copy within `lines` that takes 12 bits a pixel.
Frame shrunk(Frame frame, int lines);

}  // namespace saccade::operators
