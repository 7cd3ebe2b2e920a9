#include <algorithm>
#include <cmath>
#include <numbers>

#include "saccade/library/signs/edges.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "saccade/library/signs/edges_vector.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace saccade::signs::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void cast_votes(const std::array<FloatRows, 3>& colours, Votes& votes) {
  constexpr hn::CappedTag<float, kOverrun> kFloats;
  constexpr hn::Rebind<uint8_t, decltype(kFloats)> kBytes;
  std::array<float, kDirections> cosines{}, sines{};
  for (int i = 0; i < kDirections; ++i) {
    cosines[i] = kVoteGain * std::cos(2 * std::numbers::pi * i / kDirections);
    sines[i] = kVoteGain * std::sin(2 * std::numbers::pi * i / kDirections);
  }
  for (ptrdiff_t y = 0; y < votes.size.height; ++y) {
    for (ptrdiff_t x = 0; x < votes.size.width; x += hn::Lanes(kFloats)) {
      auto xx = hn::Zero(kFloats), yy = xx, xy = xx;
      for (const auto& [first, stride] : colours) {
        const float* at = first + y * stride + x;
        const auto falling = hn::Sub(hn::LoadU(kFloats, at + stride + 1), hn::LoadU(kFloats, at - stride - 1));
        const auto rising = hn::Sub(hn::LoadU(kFloats, at - stride + 1), hn::LoadU(kFloats, at + stride - 1));
        const auto across = hn::Sub(hn::LoadU(kFloats, at + 1), hn::LoadU(kFloats, at - 1));
        const auto down = hn::Sub(hn::LoadU(kFloats, at + stride), hn::LoadU(kFloats, at - stride));
        const auto dx = hn::Add(hn::Add(across, across), hn::Add(falling, rising));
        const auto dy = hn::Add(hn::Add(down, down), hn::Sub(falling, rising));
        xx = hn::MulAdd(dx, dx, xx);
        yy = hn::MulAdd(dy, dy, yy);
        xy = hn::MulAdd(dx, dy, xy);
      }
      const auto energy = hn::Add(hn::Add(xx, yy), hn::Set(kFloats, kFaintEnergy));
      const auto cosine = hn::Div(hn::Sub(xx, yy), energy), sine = hn::Div(hn::Add(xy, xy), energy);
      for (int i = 0; i < kDirections; ++i) {
        const auto vote = hn::MulAdd(cosine, hn::Set(kFloats, cosines[i]),
                                     hn::MulAdd(sine, hn::Set(kFloats, sines[i]), hn::Set(kFloats, kNeutralVote)));
        hn::StoreU(hn::DemoteTo(kBytes, hn::NearestInt(vote)), kBytes,
                   &votes.samples[votes.offset(kRim + x, kRim + y, i)]);
      }
    }
    for (int i = 0; i < kDirections; ++i)
      std::fill_n(&votes.samples[votes.offset(kRim + votes.size.width, kRim + y, i)], kOverrun, kNeutralVote);
  }
}

void tally_votes(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least,
                 std::vector<Hit>& hits) {
  constexpr hn::CappedTag<uint8_t, kOverrun> kBytes;
  constexpr int kNeutralSum = kNeutralVote * kProbesInBatch;
  const int lanes = hn::Lanes(kBytes), batches = probes.size() / kProbesInBatch;
  const auto gate = hn::Set(kBytes, kNeutralSum * (1 + kBatchShare * least));
  std::vector<std::array<uint8_t, kOverrun>> sums(batches);
  for (int y = 0; y < places.height; ++y) {
    for (int x = 0; x < places.width; x += lanes) {
      const uint8_t* origin = &votes.samples[votes.offset(x, y, 0)];
      auto alive = hn::FirstN(kBytes, places.width - x);
      for (int batch = 0; batch < batches && !hn::AllFalse(kBytes, alive); ++batch) {
        const ptrdiff_t* probe = &probes[batch * kProbesInBatch];
        auto sum = hn::Zero(kBytes);
        HWY_UNROLL(8)
        for (int i = 0; i < kProbesInBatch; ++i) sum = hn::Add(sum, hn::LoadU(kBytes, origin + probe[i]));
        hn::StoreU(sum, kBytes, sums[batch].data());
        alive = hn::And(alive, hn::Gt(sum, gate));
      }
      for (intptr_t lane = 0; (lane = hn::FindFirstTrue(kBytes, alive)) >= 0;) {
        alive = hn::AndNot(hn::FirstN(kBytes, lane + 1), alive);
        float total = 0;
        for (const auto& sum : sums) total += sum[lane];
        const float score = total / (batches * kNeutralSum) - 1;
        if (score >= least) hits.push_back({static_cast<int>(x + lane), y, score});
      }
    }
  }
}

}  // namespace saccade::signs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace saccade::signs {

HWY_EXPORT(cast_votes);
HWY_EXPORT(tally_votes);

Votes votes_of(const std::array<FloatRows, 3>& colours, Size size) {
  Votes votes(size);
  HWY_DYNAMIC_DISPATCH(cast_votes)(colours, votes);
  return votes;
}

std::vector<Hit> tally(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least) {
  std::vector<Hit> hits;
  HWY_DYNAMIC_DISPATCH(tally_votes)(votes, probes, places, least, hits);
  return hits;
}

}  // namespace saccade::signs
#endif
