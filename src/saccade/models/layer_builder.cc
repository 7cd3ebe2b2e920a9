#include "saccade/models/layer_builder.h"

#include <cmath>
#include <numbers>

namespace saccade::models {

GraphBuilder::Value LayerBuilder::weight(const std::string& name) {
  const Safetensors::Tensor stored = tensor(name);
  return floats(stored.shape, stored.values);
}

// In the form that runtimes know and fuse.
GraphBuilder::Value LayerBuilder::gelu(const Value& x) {
  const Value error_function = node("Erf", {node("Div", {x, scalar(std::numbers::sqrt2_v<float>)})});
  const Value doubled = multiply(x, add(error_function, scalar(1)));
  return multiply(doubled, scalar(0.5F));
}

GraphBuilder::Value LayerBuilder::linear(const Value& x, const std::string& name) {
  return add(node("MatMul", {x, transpose(weight(name + ".weight"), {1, 0})}), weight(name + ".bias"));
}

GraphBuilder::Value LayerBuilder::normalize(const Value& x, const std::string& name, float epsilon) {
  return node("LayerNormalization", {x, weight(name + ".weight"), weight(name + ".bias")}, {{"epsilon", epsilon}});
}

GraphBuilder::Value LayerBuilder::attention(const Value& queries, const Value& keys, const Value& values, int64_t width,
                                            int64_t heads) {
  const int64_t head_width = width / heads;
  const auto split = [&](const Value& x, const Shape& order) {
    return transpose(reshape(x, {1, -1, heads, head_width}), order);
  };
  const Value scaled_queries = multiply(split(queries, {0, 2, 1, 3}), scalar(1 / std::sqrt(1.0F * head_width)));
  const Value shares = node("Softmax", {node("MatMul", {scaled_queries, split(keys, {0, 2, 3, 1})})});
  const Value mixed = node("MatMul", {shares, split(values, {0, 2, 1, 3})});
  return reshape(transpose(mixed, {0, 2, 1, 3}), {1, -1, width});
}

}  // namespace saccade::models
