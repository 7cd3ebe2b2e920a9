#pragma once

#include <cairo.h>

// Only for this module's sources, which alone have Cairo's headers.
namespace saccade::output {

/// Chooses the one typeface of all pictures and PDFs.
void select_font(cairo_t* pen, bool bold);

}  // namespace saccade::output
