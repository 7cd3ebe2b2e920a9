#pragma once

#include <string>
#include <vector>

#include "saccade/counting/events/site.h"
#include "saccade/output/canvas.h"

namespace saccade::counting {

/// How one line or zone is shown.
struct GateStyle {
  std::string note;  ///< After its name.
  bool lit = false;  ///< Something has just crossed.
};

/// Draws the ground rectangle, zones and lines, each line with an arrow that points forward.
void draw_site(output::Canvas& canvas, const events::Site& site, const std::vector<GateStyle>& gates);

/// Draws a labelled line at every tenth of the width and height.
void draw_grid(output::Canvas& canvas);

/// The frame's own size, made large enough for text, no larger than full HD, and even.
Size canvas_size(Size frame, int least_longer_side);

}  // namespace saccade::counting
