#include "saccade/image/components.h"

#include <utility>

namespace saccade::image {
namespace {

/// Columns and rows.
using PixelList = std::vector<std::pair<int, int>>;

/// Moves every pixel that is joined to `members` out of the mask and into them. The first ones are already cleared.
void flood_fill(Image<uint8_t>& mask, PixelList& members, int reach, bool diagonals) {
  const auto [width, height] = size_of(mask);
  for (size_t next = 0; next < members.size(); ++next) {
    const auto [x, y] = members[next];
    for (int v = std::max(y - reach, 0); v <= std::min(y + reach, height - 1); ++v) {
      uint8_t* row = &mask(v, 0);
      const int sideways = diagonals || v == y ? reach : 0;
      for (int u = std::max(x - sideways, 0); u <= std::min(x + sideways, width - 1); ++u) {
        if (std::exchange(row[u], 0) != 0) members.emplace_back(u, v);
      }
    }
  }
}

}  // namespace

std::vector<Component> connected_components(Image<uint8_t> mask, int reach) {
  std::vector<Component> found;
  PixelList members;
  const std::span<uint8_t> pixels = pixels_of(mask);
  for (auto seed = pixels.begin(); (seed = std::find(seed, pixels.end(), 1)) != pixels.end();) {
    *seed = 0;
    const ptrdiff_t index = seed - pixels.begin();
    members.assign(1, {index % mask.cols(), index / mask.cols()});
    flood_fill(mask, members, reach, true);
    Box box{HUGE_VAL, HUGE_VAL, 0, 0};
    for (const auto& [x, y] : members) box = hull(box, {1.0 * x, 1.0 * y, x + 1.0, y + 1.0});
    found.push_back({box, members.size()});
  }
  return found;
}

void clear_border(Image<uint8_t>& mask) {
  if (mask.size() == 0) return;
  const auto [width, height] = size_of(mask);
  PixelList members;
  const auto take = [&](int x, int y) {
    if (std::exchange(mask(y, x), 0) != 0) members.emplace_back(x, y);
  };
  for (int x = 0; x < width; ++x) take(x, 0), take(x, height - 1);
  for (int y = 0; y < height; ++y) take(0, y), take(width - 1, y);
  flood_fill(mask, members, 1, false);
}

}  // namespace saccade::image
