#pragma once

#include "saccade/angio/couple.h"

namespace saccade::angio {

struct Wire {
  float strength = 0;  ///< Of its weaker half, in deviations. Noise alone gives about 2.
  float height = 0;    ///< Over its surroundings, as a share of the markers'.
};

/// Guide-wire extraction: the best thin ridge that bends smoothly from one marker to the other.
Wire trace_wire(const Field& smoothed, const Couple& couple, const Gauge& gauge);

}  // namespace saccade::angio
