#pragma once

#include <span>
#include <string_view>
#include <vector>

// Section 5 of Triple-C: what a cache holds as steps scan their buffers, and so what has to be fetched from beyond it.
namespace saccade::forecast {

/// A scan of a buffer's first bytes, from start to end.
struct Touch {
  std::string_view buffer;
  size_t bytes = 0;
  bool fresh = false;  ///< Each item brings a new one, as with its picture.

  bool operator==(const Touch&) const = default;
};
/// Scans that advance together.
using Pass = std::vector<Touch>;
/// A step's passes, in turn.
using Footprint = std::vector<Pass>;

struct Cache {
  size_t bytes = 0;
  int ways = 16;
};

/// Bytes that a step fetches for each item, for writing as well as for reading.
struct Traffic {
  double between = 0;  ///< Last touched by another step, or for an earlier item.
  double within = 0;   ///< Evicted between its own passes.
  double touched = 0;  ///< The room that its buffers take.

  [[nodiscard]] double fetched() const { return between + within; }
};

/// For each of the steps, when they run in this order again and again.
std::vector<Traffic> traffic_of(std::span<const Footprint> steps, const Cache& cache);

}  // namespace saccade::forecast
