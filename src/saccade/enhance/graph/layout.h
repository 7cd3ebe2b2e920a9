#pragma once

#include <optional>
#include <string>
#include <vector>

namespace saccade::graph {

/// A graph's shape, without its types.
struct Layout {
  struct StepSpec {
    std::string name;
    std::vector<ptrdiff_t> reads, writes;
    std::optional<size_t> when, varies_with;  ///< In `switches`.
    bool divisible = false;
  };
  struct Switch {
    std::string name;
    ptrdiff_t port = 0;
  };

  std::string name;
  std::vector<StepSpec> steps;
  std::vector<Switch> switches;

  /// The steps in the fewest groups such that each needs only earlier groups. A group's steps may run side by side.
  [[nodiscard]] std::vector<std::vector<size_t>> waves() const;
};

}  // namespace saccade::graph
