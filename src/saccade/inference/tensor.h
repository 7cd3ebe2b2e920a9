#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <variant>
#include <vector>

namespace saccade::inference {

using Shape = std::vector<int64_t>;

/// A row-major array that someone else owns.
struct TensorView {
  Shape shape;
  std::span<const float> values;
};

struct Tensor {
  Shape shape;
  std::vector<float> values;

  static Tensor zeros(const Shape& shape) {
    return {shape, std::vector<float>(std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>()))};
  }
  bool operator==(const Tensor&) const = default;
};

inline std::vector<TensorView> views_of(std::span<const Tensor> tensors) {
  std::vector<TensorView> views;
  views.reserve(tensors.size());
  for (const auto& [shape, values] : tensors) views.push_back({shape, values});
  return views;
}

struct TensorInput {
  Shape shape;
  std::variant<std::span<const float>, std::span<const int64_t>> values;
};

}  // namespace saccade::inference
