#pragma once

#include <span>
#include <vector>

namespace saccade::tracking {

struct Pairing {
  int row = 0;
  int column = 0;
  double gain = 0;  ///< Positive.
};

/// The most pairings that one row's search for a column may reconsider. In a crowd, it would otherwise try them all.
inline constexpr int kMostDisplaced = 64;

/// The subset of `options` with the greatest total gain in which no row or column appears twice.
/// Where more than kMostDisplaced pairings compete, the gain may be a little less. Time grows with the options.
std::vector<Pairing> assign(std::span<const Pairing> options);

}  // namespace saccade::tracking
