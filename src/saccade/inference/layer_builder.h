#pragma once

#include <map>
#include <string>
#include <string_view>

#include "saccade/inference/graph_builder.h"
#include "saccade/inference/safetensors.h"

namespace saccade::inference {

/// Writes the layers that transformers have in common, with weights from a .safetensors file that must outlive it.
/// A layer's `name` is that of its weights, without ".weight" or ".bias".
class LayerBuilder : public GraphBuilder {
 public:
  explicit LayerBuilder(std::string_view safetensors) : weights_(safetensors) {}

  [[nodiscard]] Safetensors::Tensor tensor(const std::string& name) const { return weights_.get(name); }
  [[nodiscard]] bool has(const std::string& name) const { return weights_.has(name); }
  Value weight(const std::string& name);
  /// From now on, linear() stores its matrix as bytes, with a scale for each row. The sums are still of floats.
  void store_matrices_as_bytes() { as_bytes_ = true; }

  Value add(const Value& a, const Value& b) { return node("Add", {a, b}); }
  Value multiply(const Value& a, const Value& b) { return node("Mul", {a, b}); }
  Value reshape(const Value& x, const Shape& shape) { return node("Reshape", {x, integers(shape)}); }
  Value transpose(const Value& x, const Shape& order) { return node("Transpose", {x}, {{"perm", order}}); }
  Value relu(const Value& x) { return node("Relu", {x}); }
  Value gelu(const Value& x);

  /// With a bias, if there is one.
  Value linear(const Value& x, const std::string& name);
  /// Rows of a table of embeddings, which is stored as bytes.
  Value look_up(const Value& indices, const std::string& name);
  Value normalize(const Value& x, const std::string& name, float epsilon = 1e-5F);
  /// Scaled dot-product attention over tokens that are already projected, each [1, tokens, width]. A `mask` is
  /// added to its logits.
  Value attention(const Value& queries, const Value& keys, const Value& values, int64_t width, int64_t heads,
                  const Value& mask = {});

 private:
  struct ByteMatrix {
    Value bytes, scales;
  };
  const ByteMatrix& byte_matrix(const std::string& name);
  Value expand(const Value& bytes, const Value& scales);

  Safetensors weights_;
  bool as_bytes_ = false;
  std::map<std::string, ByteMatrix> byte_matrices_;  ///< So that tied weights are stored once.
};

}  // namespace saccade::inference
