#pragma once

#include <span>
#include <vector>

namespace saccade::tracking {

struct Pairing {
  int row = 0;
  int column = 0;
  double gain = 0;  ///< Positive.
};

/// The subset of `options` with the greatest total gain in which no row or column appears twice.
/// Time grows with the options that compete, not with rows x columns.
std::vector<Pairing> assign(std::span<const Pairing> options);

}  // namespace saccade::tracking
