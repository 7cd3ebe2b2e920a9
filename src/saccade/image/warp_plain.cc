#include "saccade/image/warp.h"

namespace saccade::image {

void warp_plain(const uint32_t* source, size_t stride, const WarpPlan& plan, std::array<uint8_t*, 3> planes) {
  const auto blend = [](uint32_t from, uint32_t to, uint32_t share) {
    return (from * (256 - share) + to * share + 128) / 256;
  };
  for (size_t i = 0; i < plan.offsets.size(); ++i) {
    for (size_t c = 0; c < 3; ++c) {
      const auto at = [&](size_t step) { return (source[plan.offsets[i] + step] >> (16 - 8 * c)) & 0xFFU; };
      planes[c][i] =
          blend(blend(at(0), at(stride), plan.down[i]), blend(at(1), at(stride + 1), plan.down[i]), plan.across[i]);
    }
  }
}

}  // namespace saccade::image
