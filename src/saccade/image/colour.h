#pragma once

#include "saccade/base/frame.h"
#include "saccade/image/rows.h"

namespace saccade::image {

/// From a frame's samples to R, G and B from 0 to 1, still in the frame's own transfer curve and gamut.
ColourMix to_rgb(const ColourSpace& colour);

/// Whether to_rgb's result must also go through tone_map to look right on an ordinary screen.
inline bool needs_tone_map(const ColourSpace& colour) {
  return colour.transfer != ColourSpace::Transfer::kStandard || colour.wide_gamut;
}

/// Brings HDR or wide-gamut rows to standard range and BT.709 primaries, in place.
void tone_map(const ColourSpace& colour, OutputRows rows, size_t count);

}  // namespace saccade::image
