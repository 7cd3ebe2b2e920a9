#pragma once

#include "saccade/output/canvas.h"
#include "saccade/tracking/sighting.h"

namespace saccade::watch {

inline constexpr output::Colour kSpeederColour{0xE5202E};

/// Its box, its pose or its foot, and where there is room the caption.
void draw_sighting(output::Canvas& canvas, Size frame, const tracking::Sighting& seen, const std::string& caption,
                   output::Colour colour);

}  // namespace saccade::watch
