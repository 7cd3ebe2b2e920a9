#include <hwy/cache_control.h>

#include "saccade/image/rows.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "saccade/image/rows_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace saccade::image::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kRowSlack> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
using Floats = hn::Vec<decltype(kFloats)>;

template <class Sample>
void blend_samples(const Plane& plane, const Taps& taps, int begin, int end, float* HWY_RESTRICT out) {
  const hn::Rebind<Sample, decltype(kFloats)> samples;
  const auto lanes = static_cast<int>(hn::Lanes(kFloats));
  const uint8_t* top = plane.data + taps.first * plane.stride_bytes;
  const auto widen = [](auto raw) HWY_ATTR { return hn::ConvertTo(kFloats, hn::PromoteTo(kInts, raw)); };
  // Decoded frames are rarely in the nearest caches, so the rows of the next call are fetched meanwhile.
  const auto count = static_cast<int>(taps.weights.size());
  const ptrdiff_t ahead = taps.first + 2 * count <= plane.size.height ? count * plane.stride_bytes : 0;
  int x = begin;
  for (; x + 4 * lanes <= end; x += 4 * lanes) {
    auto a = hn::Zero(kFloats), b = a, c = a, d = a;
    const uint8_t* row = top + x * sizeof(Sample);
    for (const float weight : taps.weights) {
      const auto* from = reinterpret_cast<const Sample*>(row);
      const auto share = hn::Set(kFloats, weight);
      hwy::Prefetch(row + ahead);
      a = hn::MulAdd(widen(hn::LoadU(samples, from)), share, a);
      b = hn::MulAdd(widen(hn::LoadU(samples, from + lanes)), share, b);
      c = hn::MulAdd(widen(hn::LoadU(samples, from + 2 * lanes)), share, c);
      d = hn::MulAdd(widen(hn::LoadU(samples, from + 3 * lanes)), share, d);
      row += plane.stride_bytes;
    }
    hn::StoreU(a, kFloats, out + x);
    hn::StoreU(b, kFloats, out + x + lanes);
    hn::StoreU(c, kFloats, out + x + 2 * lanes);
    hn::StoreU(d, kFloats, out + x + 3 * lanes);
  }
  for (; x < end; x += lanes) {
    auto sum = hn::Zero(kFloats);
    const uint8_t* row = top;
    for (const float weight : taps.weights) {
      const Sample* from = reinterpret_cast<const Sample*>(row) + x;
      sum = hn::MulAdd(widen(hn::LoadN(samples, from, end - x)), hn::Set(kFloats, weight), sum);
      row += plane.stride_bytes;
    }
    hn::StoreU(sum, kFloats, out + x);
  }
}

void blend_rows(const Plane& plane, bool wide, const Taps& taps, int begin, int end, float* out) {
  (wide ? blend_samples<uint16_t> : blend_samples<uint8_t>)(plane, taps, begin, end, out);
}

/// Each vector's sum. Four together take a third of the shuffles that they do one by one.
HWY_INLINE void store_totals(Floats a, Floats b, Floats c, Floats d, float* HWY_RESTRICT out) {
#if HWY_TARGET == HWY_SCALAR
  for (const Floats each : {a, b, c, d}) *out++ = hn::GetLane(each);
#else
  const auto fold = [](Floats x, Floats y) HWY_ATTR {
    return hn::Add(hn::InterleaveLower(kFloats, x, y), hn::InterleaveUpper(kFloats, x, y));
  };
  HWY_ALIGN float blocks[hn::MaxLanes(kFloats)];
  hn::Store(fold(fold(a, c), fold(b, d)), kFloats, blocks);
  const hn::Full128<float> four;
  auto totals = hn::Load(four, blocks);
  for (size_t at = 4; at < hn::Lanes(kFloats); at += 4) totals = hn::Add(totals, hn::Load(four, blocks + at));
  hn::StoreU(totals, four, out);
#endif
}

/// AMD's masked stores are many times slower than whole ones, so only a row's end gets one.
template <class Tag>
HWY_INLINE void store_up_to(hn::Vec<Tag> values, Tag tag, hn::TFromD<Tag>* out, size_t room) {
  if (room >= hn::Lanes(tag)) return hn::StoreU(values, tag, out);
  hn::StoreN(values, tag, out, room);
}

void resample_row(const float* HWY_RESTRICT in, const ShufflePlan& plan, float* HWY_RESTRICT out) {
  const size_t lanes = hn::Lanes(kFloats);
  const int32_t* offsets = plan.offsets.data();
  const int32_t* shuffles = plan.lanes.data();
  const float* weights = plan.weights.data();
  int term = 0;
  if (plan.lanes.empty()) {
    for (const int end : plan.term_ends) {
      const auto add = [&](int at, Floats sum) HWY_ATTR {
        return hn::MulAdd(hn::LoadU(kFloats, in + offsets[at]), hn::LoadU(kFloats, weights + at * lanes), sum);
      };
      auto a = hn::Zero(kFloats), b = a, c = a, d = a;
      for (; term < end; term += ShufflePlan::kGroup) {
        a = add(term, a);
        b = add(term + 1, b);
        c = add(term + 2, c);
        d = add(term + 3, d);
      }
      store_totals(a, b, c, d, out);
      out += ShufflePlan::kGroup;
    }
    return;
  }
  for (const int end : plan.term_ends) {
    auto sum = hn::Zero(kFloats);
    for (; term < end; ++term) {
      const auto shuffle = hn::SetTableIndices(kFloats, shuffles + term * lanes);
      const auto picked = hn::TableLookupLanes(hn::LoadU(kFloats, in + offsets[term]), shuffle);
      sum = hn::MulAdd(picked, hn::LoadU(kFloats, weights + term * lanes), sum);
    }
    hn::StoreU(sum, kFloats, out);
    out += lanes;
  }
}

void mix_colours(InputRows in, const ColourMix& mix, size_t count, OutputRows out) {
  const ColourMix local = mix;  // cannot alias the output, so its values stay in registers
  for (size_t x = 0; x < count; x += hn::Lanes(kFloats)) {
    const auto first = hn::LoadU(kFloats, in[0] + x);
    const auto second = hn::LoadU(kFloats, in[1] + x);
    const auto third = hn::LoadU(kFloats, in[2] + x);
    HWY_UNROLL(3)
    for (size_t c = 0; c < 3; ++c) {
      auto value = hn::MulAdd(first, hn::Set(kFloats, local.matrix[c][0]), hn::Set(kFloats, local.offset[c]));
      value = hn::MulAdd(second, hn::Set(kFloats, local.matrix[c][1]), value);
      value = hn::MulAdd(third, hn::Set(kFloats, local.matrix[c][2]), value);
      value = hn::Clamp(value, hn::Zero(kFloats), hn::Set(kFloats, 1));
      value = hn::MulAdd(value, hn::Set(kFloats, local.gain[c]), hn::Set(kFloats, local.bias[c]));
      store_up_to(value, kFloats, out[c] + x, count - x);
    }
  }
}

void largest_difference(InputRows one, InputRows other, const Difference& difference, size_t count, float* out) {
  const Difference local = difference;
  const auto most = hn::Set(kFloats, local.most);
  for (size_t x = 0; x < count; x += hn::Lanes(kFloats)) {
    const auto load = [&](const float* row) HWY_ATTR {
      return count - x >= hn::Lanes(kFloats) ? hn::LoadU(kFloats, row + x) : hn::LoadN(kFloats, row + x, count - x);
    };
    auto largest = hn::Zero(kFloats);
    HWY_UNROLL(3)
    for (size_t c = 0; c < 3; ++c) {
      const auto lit = hn::Min(hn::Mul(load(other[c]), hn::Set(kFloats, local.gains[c])), most);
      largest = hn::Max(largest, hn::AbsDiff(load(one[c]), lit));
    }
    largest = hn::Add(hn::Mul(largest, hn::Set(kFloats, local.factor)), hn::Set(kFloats, local.base));
    store_up_to(hn::Min(largest, most), kFloats, out + x, count - x);
  }
}

void pack_pixels(InputRows in, size_t count, uint32_t* out) {
  const hn::RebindToUnsigned<decltype(kFloats)> pixels;
  for (size_t x = 0; x < count; x += hn::Lanes(kFloats)) {
    auto packed = hn::Set(pixels, 0xFF);
    for (const float* channel : in) {
      packed = hn::Or(hn::ShiftLeft<8>(packed), hn::BitCast(pixels, hn::NearestInt(hn::LoadU(kFloats, channel + x))));
    }
    store_up_to(packed, pixels, out + x, count - x);
  }
}

RowKernels kernels() {
  return {static_cast<int>(hn::Lanes(kFloats)), blend_rows, resample_row, mix_colours, largest_difference, pack_pixels};
}

}  // namespace saccade::image::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace saccade::image {

HWY_EXPORT(kernels);

RowKernels vector_kernels() { return HWY_DYNAMIC_DISPATCH(kernels)(); }

}  // namespace saccade::image
#endif
