#pragma once

#include <cstdint>
#include <vector>

namespace saccade::image {

/// The stretch of a row or column, in source samples, that becomes `count` output samples.
struct Stretch {
  int source_length = 0;
  double begin = 0;
  double end = 0;
  int count = 0;

  bool operator==(const Stretch&) const = default;
};

/// One output sample as a weighted sum of neighbouring source samples.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

/// Averages areas when shrinking and interpolates linearly when enlarging.
std::vector<Taps> plan_taps(const Stretch& stretch);

/// Taps rearranged so that a row is resampled with plain loads and lane shuffles, since gathers are slow.
/// Each output vector is a sum of terms: the vector at `offsets[t]`, shuffled by `lanes`, times `weights`.
/// Where a row shrinks so much that a sample's own taps fill a vector, there are no `lanes`, and each output sample is
/// the sum across such a vector. Those go in fours, whose terms take turns.
struct ShufflePlan {
  static constexpr int kGroup = 4;
  std::vector<int32_t> term_ends;  ///< Per output vector, or group of samples.
  std::vector<int32_t> offsets;    ///< Per term.
  std::vector<int32_t> lanes;      ///< Per term and lane.
  std::vector<float> weights;      ///< Per term and lane.
};

ShufflePlan plan_shuffles(const std::vector<Taps>& taps, int lane_count);

}  // namespace saccade::image
