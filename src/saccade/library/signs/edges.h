#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "saccade/base/geometry.h"

// Edges are held as vectors at twice the gradient's angle, so that dark on light and light on dark are the same.
namespace saccade::signs {

inline constexpr int kDirections = 8;
inline constexpr int kNeutralVote = 3;  ///< A vote is from 0, for an edge across the direction, to twice this.
inline constexpr float kVoteGain = 1.15F * kNeutralVote;  ///< Over 1, so that an edge a little askew has a full vote.
inline constexpr float kFaintEnergy = 0.0075F;  ///< Sobel responses whose squares add up to this have half a vote.
inline constexpr int kProbesInBatch = 40;       ///< So few that their votes add up within a byte.
inline constexpr float kBatchShare = 0.8F;      ///< Every batch must reach this share of the least score.
inline constexpr int kOverrun = 64;             ///< Samples past the end of a row that may be read or written.
inline constexpr int kRim = 3;                  ///< Neutral votes around a picture.

/// Rows of floats, with one more sample on every side and kOverrun readable ones after each.
struct FloatRows {
  const float* first = nullptr;
  ptrdiff_t stride = 0;
};

/// Each pixel's vote for each direction, by row, direction and column. Places count from the corner of the rim.
struct Votes {
  explicit Votes(Size of)
      : size(of), stride(of.width + 2 * kRim + kOverrun), samples(offset(0, of.height + 2 * kRim, 0), kNeutralVote) {}

  Size size;  ///< Without the rim.
  ptrdiff_t stride;
  std::vector<uint8_t> samples;

  [[nodiscard]] ptrdiff_t offset(ptrdiff_t x, ptrdiff_t y, int direction) const {
    return (y * kDirections + direction) * stride + x;
  }
};

/// Of colours from 0 to 1.
Votes votes_of(const std::array<FloatRows, 3>& colours, Size size);
Votes votes_of_plain(const std::array<FloatRows, 3>& colours, Size size);

struct Hit {
  int x = 0, y = 0;
  float score = 0;  ///< From -1 to 1.

  bool operator==(const Hit&) const = default;
};

/// Adds up the votes at `probes`, which are offsets in whole batches, from every one of `places`.
/// Gives those that score at least `least`, and drops others as soon as they fall behind.
std::vector<Hit> tally(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least);
std::vector<Hit> tally_plain(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least);

}  // namespace saccade::signs
