#include "saccade/inference/layer_builder.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace saccade::inference {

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

const LayerBuilder::ByteMatrix& LayerBuilder::byte_matrix(const std::string& name) {
  if (const auto known = byte_matrices_.find(name); known != byte_matrices_.end()) return known->second;
  const Safetensors::Tensor matrix = tensor(name + ".weight");
  const size_t columns = matrix.shape.back();
  std::vector<int8_t> rounded;
  rounded.reserve(matrix.values.size());
  std::vector<float> scales;
  for (size_t at = 0; at < matrix.values.size(); at += columns) {
    const std::span row = std::span(matrix.values).subspan(at, columns);
    const auto [least, most] = std::ranges::minmax(row);
    scales.push_back(std::max({-least, most, 1e-20F}) / 127);
    for (const float value : row) rounded.push_back(static_cast<int8_t>(std::lrint(value / scales.back())));
  }
  return byte_matrices_[name] = {bytes(matrix.shape, rounded), floats({std::ssize(scales), 1}, scales)};
}

// In this form OpenVINO keeps the bytes, and expands them as it multiplies.
GraphBuilder::Value LayerBuilder::expand(const Value& bytes, const Value& scales) {
  return multiply(node("Cast", {bytes}, {{"to", int64_t{onnx::TensorProto::FLOAT}}}), scales);
}

GraphBuilder::Value LayerBuilder::linear(const Value& x, const std::string& name) {
  const Value matrix = as_bytes_ ? expand(byte_matrix(name).bytes, byte_matrix(name).scales) : weight(name + ".weight");
  const Value product = node("MatMul", {x, transpose(matrix, {1, 0})});
  return has(name + ".bias") ? add(product, weight(name + ".bias")) : product;
}

GraphBuilder::Value LayerBuilder::look_up(const Value& indices, const std::string& name) {
  const ByteMatrix& table = byte_matrix(name);
  const Value rows = node("Gather", {table.bytes, indices});
  return expand(rows, node("Gather", {table.scales, indices}));
}

GraphBuilder::Value LayerBuilder::normalize(const Value& x, const std::string& name, float epsilon) {
  return node("LayerNormalization", {x, weight(name + ".weight"), weight(name + ".bias")}, {{"epsilon", epsilon}});
}

GraphBuilder::Value LayerBuilder::attention(const Value& queries, const Value& keys, const Value& values, int64_t width,
                                            int64_t heads, const Value& mask) {
  const int64_t head_width = width / heads;
  const auto split = [&](const Value& x, const Shape& order) {
    return transpose(reshape(x, {1, -1, heads, head_width}), order);
  };
  const Value scaled_queries = multiply(split(queries, {0, 2, 1, 3}), scalar(1 / std::sqrt(1.0F * head_width)));
  const Value logits = node("MatMul", {scaled_queries, split(keys, {0, 2, 3, 1})});
  const Value shares = node("Softmax", {mask.empty() ? logits : add(logits, mask)});
  const Value mixed = node("MatMul", {shares, split(values, {0, 2, 1, 3})});
  return reshape(transpose(mixed, {0, 2, 1, 3}), {1, -1, width});
}

}  // namespace saccade::inference
