#pragma once

#include <cstdint>
#include <map>

namespace saccade::forecast {

/// The position of each of a graph's switches, a bit each.
using Scenario = uint8_t;
inline constexpr int kMostSwitches = 8;

/// A state table: how often a switch was on, by its own last positions and by what is known of the others.
class SwitchTable {
 public:
  struct Count {
    double on = 0, off = 0;
  };
  using Counts = std::map<uint32_t, Count>;

  explicit SwitchTable(Counts counts = {}) : counts_(std::move(counts)) {}

  /// `others` holds the switches that are set already, and the last positions of the rest.
  [[nodiscard]] double chance(Scenario others) const;
  void observe(Scenario others, bool on);

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  [[nodiscard]] uint32_t state(Scenario others, int depth) const;

  Counts counts_;
  uint32_t history_ = 0;  ///< The latest position is the lowest bit.
};

}  // namespace saccade::forecast
