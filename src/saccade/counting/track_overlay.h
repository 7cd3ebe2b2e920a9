#pragma once

#include "saccade/counting/tracking/observation.h"
#include "saccade/output/canvas.h"

namespace saccade::counting {

inline constexpr output::Colour kSpeederColour{0xE5202E};

/// Its box, its pose or its foot, and where there is room the caption.
void draw_observation(output::Canvas& canvas, Size frame, const tracking::Observation& seen, const std::string& caption,
                      output::Colour colour);

}  // namespace saccade::counting
