#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

namespace saccade::models {

using Shape = std::vector<int64_t>;

/// A row-major array that someone else owns.
struct TensorView {
  Shape shape;
  std::span<const float> values;
};

struct TensorInput {
  Shape shape;
  std::variant<std::span<const float>, std::span<const int64_t>> values;
};

}  // namespace saccade::models
