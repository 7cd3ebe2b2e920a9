#pragma once

#include <string>
#include <string_view>

#include "saccade/models/graph_builder.h"
#include "saccade/models/safetensors.h"

namespace saccade::models {

/// Writes the layers that transformers have in common, with weights from a .safetensors file that must outlive it.
/// A layer's `name` is that of its weights, without ".weight" or ".bias".
class LayerBuilder : public GraphBuilder {
 public:
  explicit LayerBuilder(std::string_view safetensors) : weights_(safetensors) {}

  [[nodiscard]] Safetensors::Tensor tensor(const std::string& name) const { return weights_.get(name); }
  Value weight(const std::string& name);

  Value add(const Value& a, const Value& b) { return node("Add", {a, b}); }
  Value multiply(const Value& a, const Value& b) { return node("Mul", {a, b}); }
  Value reshape(const Value& x, const Shape& shape) { return node("Reshape", {x, integers(shape)}); }
  Value transpose(const Value& x, const Shape& order) { return node("Transpose", {x}, {{"perm", order}}); }
  Value relu(const Value& x) { return node("Relu", {x}); }
  Value gelu(const Value& x);

  Value linear(const Value& x, const std::string& name);
  Value normalize(const Value& x, const std::string& name, float epsilon = 1e-5F);
  /// Scaled dot-product attention over tokens that are already projected, each [1, tokens, width].
  Value attention(const Value& queries, const Value& keys, const Value& values, int64_t width, int64_t heads);

 private:
  Safetensors weights_;
};

}  // namespace saccade::models
