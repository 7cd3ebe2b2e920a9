#include <numbers>

#include "saccade/library/signs/edges.h"

namespace saccade::signs {

Votes votes_of_plain(const std::array<FloatRows, 3>& colours, Size size) {
  Votes votes(size);
  for (ptrdiff_t y = 0; y < size.height; ++y) {
    for (ptrdiff_t x = 0; x < size.width; ++x) {
      float cosine = 0, sine = 0, energy = kFaintEnergy;
      for (const auto& [first, stride] : colours) {
        const float* at = first + y * stride + x;
        const float falling = at[stride + 1] - at[-stride - 1], rising = at[1 - stride] - at[stride - 1];
        const float dx = 2 * (at[1] - at[-1]) + falling + rising,
                    dy = 2 * (at[stride] - at[-stride]) + falling - rising;
        cosine += dx * dx - dy * dy;
        sine += 2 * dx * dy;
        energy += dx * dx + dy * dy;
      }
      for (int i = 0; i < kDirections; ++i) {
        const double angle = 2 * std::numbers::pi * i / kDirections;
        votes.samples[votes.offset(kRim + x, kRim + y, i)] =
            std::lround(kNeutralVote + kVoteGain * (cosine * std::cos(angle) + sine * std::sin(angle)) / energy);
      }
    }
  }
  return votes;
}

std::vector<Hit> tally_plain(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least) {
  const int gate = kNeutralVote * kProbesInBatch * (1 + kBatchShare * least);
  std::vector<Hit> hits;
  for (int y = 0; y < places.height; ++y) {
    for (int x = 0; x < places.width; ++x) {
      float total = 0;
      bool alive = true;
      for (size_t first = 0; alive && first < probes.size(); first += kProbesInBatch) {
        int sum = 0;
        for (const ptrdiff_t probe : probes.subspan(first, kProbesInBatch))
          sum += votes.samples[votes.offset(x, y, 0) + probe];
        alive = sum > gate;
        total += sum;
      }
      const float score = total / (probes.size() * kNeutralVote) - 1;
      if (alive && score >= least) hits.push_back({x, y, score});
    }
  }
  return hits;
}

}  // namespace saccade::signs
