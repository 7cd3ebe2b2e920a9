#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace saccade::models {

using Shape = std::vector<int64_t>;

/// A row-major array that someone else owns.
struct TensorView {
  Shape shape;
  std::span<const float> values;
};

}  // namespace saccade::models
