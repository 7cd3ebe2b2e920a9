#include "saccade/enhance/xray_kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "saccade/enhance/xray_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace saccade::enhance::HWY_NAMESPACE {
namespace xray {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kXrayBlock> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr hn::Rebind<uint16_t, decltype(kFloats)> kSamples;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;

HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(kFloats)); }
HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE Floats widen(hn::Vec<decltype(kSamples)> raw) { return hn::ConvertTo(kFloats, hn::PromoteTo(kInts, raw)); }
HWY_INLINE Floats load(const uint16_t* from) { return widen(hn::LoadU(kSamples, from)); }

template <class Sample>
void mix(std::span<const Sample* const> rows, const float* weights, int count, float* HWY_RESTRICT out) {
  int x = 0;
  for (; x + 4 * lanes() <= count; x += 4 * lanes()) {
    Floats a = all(0), b = a, c = a, d = a;
    for (size_t k = 0; k < rows.size(); ++k) {
      const Floats weight = all(weights[k]);
      a = hn::MulAdd(load(rows[k] + x), weight, a);
      b = hn::MulAdd(load(rows[k] + x + lanes()), weight, b);
      c = hn::MulAdd(load(rows[k] + x + 2 * lanes()), weight, c);
      d = hn::MulAdd(load(rows[k] + x + 3 * lanes()), weight, d);
    }
    hn::StoreU(a, kFloats, out + x);
    hn::StoreU(b, kFloats, out + x + lanes());
    hn::StoreU(c, kFloats, out + x + 2 * lanes());
    hn::StoreU(d, kFloats, out + x + 3 * lanes());
  }
  for (; x < count; x += lanes()) {
    Floats sum = all(0);
    for (size_t k = 0; k < rows.size(); ++k) {
      if constexpr (std::is_same_v<Sample, float>) {
        sum = hn::MulAdd(load(rows[k] + x), all(weights[k]), sum);
      } else {
        sum = hn::MulAdd(widen(hn::LoadN(kSamples, rows[k] + x, count - x)), all(weights[k]), sum);
      }
    }
    hn::StoreU(sum, kFloats, out + x);
  }
}

void ridge_row(const float* in, std::span<const ptrdiff_t> offsets, int count, float* HWY_RESTRICT out) {
  for (int x = 0; x < count; x += lanes()) {
    Floats highest = all(-HUGE_VALF);
    for (const ptrdiff_t offset : offsets)
      highest = hn::Max(highest, hn::Add(load(in + x + offset), load(in + x - offset)));
    hn::StoreU(hn::Mul(highest, all(0.5F)), kFloats, out + x);
  }
}

int next_above(const float* in, const float* ground, float least, int from, int count) {
  for (int x = from - from % lanes(); x < count; x += lanes()) {
    const auto above = hn::Gt(hn::Sub(load(in + x), load(ground + x)), all(least));
    if (HWY_LIKELY(hn::AllFalse(kFloats, above))) continue;
    const intptr_t lane = hn::FindFirstTrue(kFloats, hn::AndNot(hn::FirstN(kFloats, std::max(from - x, 0)), above));
    if (lane >= 0) return std::min(count, x + static_cast<int>(lane));
  }
  return count;
}

/// Catmull-Rom between `b` and `c`.
HWY_INLINE Floats cubic(Floats a, Floats b, Floats c, Floats d, Floats t) {
  const Floats rise = hn::Sub(c, a);
  const Floats third = hn::MulAdd(all(3), hn::Sub(b, c), hn::Sub(d, a));
  const Floats second = hn::Sub(hn::NegMulAdd(all(2), b, hn::Add(a, c)), third);
  return hn::MulAdd(hn::Mul(t, all(0.5F)), hn::MulAdd(t, hn::MulAdd(t, third, second), rise), b);
}

HWY_INLINE Floats low_half(Ints pairs) { return hn::ConvertTo(kFloats, hn::And(pairs, hn::Set(kInts, 0xFFFF))); }

/// Among the four samples from each byte offset. A gather fetches two of them.
HWY_INLINE Floats cubic_at(const uint8_t* row, Ints offsets, Floats t) {
  const auto* pairs = reinterpret_cast<const int32_t*>(row);
  const Ints left = hn::GatherOffset(kInts, pairs, offsets), right = hn::GatherOffset(kInts, pairs + 1, offsets);
  return cubic(low_half(left), low_half(hn::ShiftRight<16>(left)), low_half(right), low_half(hn::ShiftRight<16>(right)),
               t);
}

void integrate_row(const Plane& plane, const SamplingLine& line, float memory, int count, float* HWY_RESTRICT means,
                   float* HWY_RESTRICT samples) {
  const auto stride = hn::Set(kInts, static_cast<int32_t>(plane.stride_bytes));
  const std::array rows{plane.data, plane.data + plane.stride_bytes, plane.data + 2 * plane.stride_bytes,
                        plane.data + 3 * plane.stride_bytes};
  for (int i = 0; i < count; i += lanes()) {
    const Floats steps = hn::Iota(kFloats, i);
    const Floats x = hn::MulAdd(steps, all(line.step_x), all(line.x));
    const Floats y = hn::MulAdd(steps, all(line.step_y), all(line.y));
    const auto inside = hn::And(hn::Ge(hn::Min(x, y), all(1)),
                                hn::And(hn::Lt(x, all(plane.size.width - 2)), hn::Lt(y, all(plane.size.height - 2))));
    const Floats column = hn::Floor(hn::IfThenElse(inside, x, all(1)));
    const Floats row = hn::Floor(hn::IfThenElse(inside, y, all(1)));
    const auto at = hn::Add(hn::Mul(hn::ConvertTo(kInts, hn::Sub(row, all(1))), stride),
                            hn::ShiftLeft<1>(hn::ConvertTo(kInts, hn::Sub(column, all(1)))));
    const Floats t = hn::Sub(x, column);
    const Floats sample = cubic(cubic_at(rows[0], at, t), cubic_at(rows[1], at, t), cubic_at(rows[2], at, t),
                                cubic_at(rows[3], at, t), hn::Sub(y, row));
    const Floats value = hn::MulAdd(sample, all(line.gain), all(line.bias));
    const Floats mean = load(means + i), before = load(samples + i);
    const Floats after = hn::Min(hn::Add(before, all(1)), all(memory));
    hn::StoreU(hn::IfThenElse(inside, after, before), kFloats, samples + i);
    hn::StoreU(hn::IfThenElse(inside, hn::Add(mean, hn::Div(hn::Sub(value, mean), after)), mean), kFloats, means + i);
  }
}

/// A quarter of the way from `own` to `next`, through the curve.
HWY_INLINE auto tone(Floats before, Floats own, Floats next, Floats far) {
  constexpr auto kWeights = cubic_weights(0.25F);
  const Floats outer = hn::MulAdd(before, all(kWeights[0]), hn::Mul(far, all(kWeights[3])));
  const Floats t = hn::MulAdd(own, all(kWeights[1]), hn::MulAdd(next, all(kWeights[2]), outer));
  // One Newton step takes the estimate past 16 bits, at a fraction of the cost of a root and a division.
  const Floats square = hn::MulAdd(t, t, all(1));
  const Floats rough = hn::ApproximateReciprocalSqrt(square);
  const Floats root = hn::Mul(rough, hn::NegMulAdd(hn::Mul(square, all(0.5F)), hn::Mul(rough, rough), all(1.5F)));
  return hn::DemoteTo(kSamples, hn::NearestInt(hn::MulAdd(hn::Mul(t, root), all(32767.5F), all(32767.5F))));
}

void zoom_row(const float* in, int count, uint16_t* HWY_RESTRICT out) {
  for (int x = 0; x < count; x += lanes()) {
    const Floats left = load(in + x - 1), own = load(in + x), right = load(in + x + 1);
    hn::StoreInterleaved2(tone(right, own, left, load(in + x - 2)), tone(left, own, right, load(in + x + 2)), kSamples,
                          out + 2 * x);
  }
}

}  // namespace xray

XrayKernels xray_kernels() {
  return {xray::mix<uint16_t>, xray::mix<float>,    xray::ridge_row,
          xray::next_above,    xray::integrate_row, xray::zoom_row};
}

}  // namespace saccade::enhance::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace saccade::enhance {

HWY_EXPORT(xray_kernels);

XrayKernels vector_xray_kernels() { return HWY_DYNAMIC_DISPATCH(xray_kernels)(); }

}  // namespace saccade::enhance
#endif
