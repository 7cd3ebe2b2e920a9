#pragma once

#include "saccade/base/geometry.h"

namespace saccade::signs {

/// The size at which a frame is looked at. The limit on area bounds the work on a panorama.
inline Size working_size(Size frame, int lines) {
  return scaled(frame, std::min({1.0, 1.0 * lines / frame.shorter(), 2.0 * lines / std::sqrt(frame.area())}));
}

}  // namespace saccade::signs
