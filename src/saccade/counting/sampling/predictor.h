#pragma once

#include <array>
#include <string>
#include <vector>

#include "saccade/counting/sampling/features.h"
#include "saccade/counting/sampling/grid.h"
#include "saccade/counting/sampling/stream_spec.h"

namespace saccade::sampling {

/// Where each range of accuracy after the first begins.
inline constexpr std::array kRangeStarts{0.35, 0.7, 0.8, 0.85, 0.9, 0.95};
inline constexpr size_t kRanges = kRangeStarts.size() + 1;

/// One row for each output: a weight for each input, then a bias.
using Layer = std::vector<std::vector<float>>;

/// PFad's model (section III.C): a shared hidden layer, then for each configuration of the grid a head that gives
/// the chance of each range of accuracy.
struct Predictor {
  Task task = Task::kCount;
  Grid grid;
  Layer hidden;
  Layer heads;
  std::vector<float> range_means;       ///< The usual accuracy within each range.
  std::vector<Configuration> frontier;  ///< Those that no cheaper one beat in training: the ones worth profiling.
  std::vector<std::string> trained_on;

  /// The expected accuracy of each configuration over the next second, in the grid's order.
  [[nodiscard]] std::vector<double> predict(const Features& features) const;
};

}  // namespace saccade::sampling
