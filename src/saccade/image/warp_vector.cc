#include <algorithm>
#include <cstring>

#include "saccade/image/warp.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "saccade/image/warp_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace saccade::image::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr size_t kWarpBatch = 256;
constexpr hn::CappedTag<uint32_t, kWarpBatch> kWarpPixels;
constexpr hn::Rebind<uint8_t, decltype(kWarpPixels)> kWarpBytes;
using WarpVector = hn::Vec<decltype(kWarpPixels)>;

/// Blends bytes 0 and 2 of each pixel in one go, since neither product outgrows 16 bits.
HWY_INLINE WarpVector blend_even_bytes(WarpVector from, WarpVector to, WarpVector share) {
  const WarpVector even = hn::Set(kWarpPixels, 0x00FF00FF);
  from = hn::And(from, even);
  const WarpVector change = hn::Mul(hn::Sub(hn::And(to, even), from), share);
  return hn::ShiftRight<8>(hn::Add(hn::Add(hn::ShiftLeft<8>(from), change), hn::Set(kWarpPixels, 0x00800080)));
}

void warp_batches(const uint32_t* source, size_t stride, const WarpPlan& plan, std::array<uint8_t*, 3> planes) {
  std::array<uint32_t, 2 * kWarpBatch> upper{}, lower{};
  for (size_t first = 0; first < plan.offsets.size(); first += kWarpBatch) {
    const size_t count = std::min(kWarpBatch, plan.offsets.size() - first);
    // Neighbours are fetched in pairs by plain loads, since gathers are slow.
    const uint32_t* offsets = &plan.offsets[first];
    for (size_t i = 0; i < count; ++i) {
      const uint32_t* corner = source + offsets[i];
      std::memcpy(&upper[2 * i], corner, 2 * sizeof(uint32_t));
      std::memcpy(&lower[2 * i], corner + stride, 2 * sizeof(uint32_t));
    }
    for (size_t i = 0; i < count; i += hn::Lanes(kWarpPixels)) {
      WarpVector upper_left, upper_right, lower_left, lower_right;
      hn::LoadInterleaved2(kWarpPixels, &upper[2 * i], upper_left, upper_right);
      hn::LoadInterleaved2(kWarpPixels, &lower[2 * i], lower_left, lower_right);
      const WarpVector across = hn::PromoteTo(kWarpPixels, hn::LoadN(kWarpBytes, &plan.across[first + i], count - i));
      const WarpVector down = hn::PromoteTo(kWarpPixels, hn::LoadN(kWarpBytes, &plan.down[first + i], count - i));
      const auto sample = [&](int shift) HWY_ATTR {
        const auto column = [&](WarpVector top, WarpVector bottom) HWY_ATTR {
          return blend_even_bytes(hn::ShiftRightSame(top, shift), hn::ShiftRightSame(bottom, shift), down);
        };
        return blend_even_bytes(column(upper_left, lower_left), column(upper_right, lower_right), across);
      };
      const auto store = [&](WarpVector lowest_bytes, uint8_t* plane) HWY_ATTR {
        hn::StoreN(hn::TruncateTo(kWarpBytes, lowest_bytes), kWarpBytes, plane + first + i, count - i);
      };
      const WarpVector red_and_blue = sample(0);
      store(hn::ShiftRight<16>(red_and_blue), planes[0]);
      store(sample(8), planes[1]);
      store(red_and_blue, planes[2]);
    }
  }
}

}  // namespace saccade::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace saccade::image {

HWY_EXPORT(warp_batches);

void warp(const uint32_t* source, size_t stride, const WarpPlan& plan, std::array<uint8_t*, 3> planes) {
  HWY_DYNAMIC_DISPATCH(warp_batches)(source, stride, plan, planes);
}

}  // namespace saccade::image
#endif
