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
inline constexpr int kProbesInBatch = 40;
inline constexpr int kOverrun = 64;  ///< Samples past the end of a row that may be read or written.

/// Rows of floats, each with a readable sample before it and kOverrun after.
struct FloatRows {
  const float* first = nullptr;
  ptrdiff_t stride = 0;
};

/// Each pixel's vote for each direction, by row, direction and column.
struct Votes {
  Size size;
  ptrdiff_t stride = 0;
  std::vector<uint8_t> samples;

  [[nodiscard]] ptrdiff_t offset(ptrdiff_t x, ptrdiff_t y, int direction) const {
    return (y * kDirections + direction) * stride + x;
  }
};

/// Of colours from 0 to 1.
Votes votes_of(const std::array<FloatRows, 3>& colours, Size size);

struct Hit {
  int x = 0, y = 0;
  float score = 0;  ///< From -1 to 1.
};

/// Adds up the votes at `probes`, which are offsets in whole batches, from every one of `places`.
/// Gives those that score at least `least`, and drops others as soon as they fall behind.
std::vector<Hit> tally(const Votes& votes, std::span<const ptrdiff_t> probes, Size places, float least);

}  // namespace saccade::signs
