#pragma once

#include <vector>

#include "saccade/image/image.h"

// Connected components of masks, whose pixels are 0 or 1.
namespace saccade::image {

struct Component {
  Box box;
  size_t pixels = 0;
};

/// In the order of their first pixels. Pixels up to `reach` apart each way are joined, so 1 gives 8-connectivity.
std::vector<Component> connected_components(Image<uint8_t> mask, int reach);

/// Clears the pixels that are 4-connected to the border.
void clear_border(Image<uint8_t>& mask);

}  // namespace saccade::image
