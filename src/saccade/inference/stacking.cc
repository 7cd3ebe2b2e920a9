#include "saccade/inference/stacking.h"

#include "saccade/inference/graph_builder.h"
#include "saccade/inference/graph_index.h"

namespace saccade::inference {

std::string with_open_batch(const std::string& onnx) {
  onnx::ModelProto model;
  if (!model.ParseFromString(onnx)) return onnx;
  onnx::GraphProto& graph = *model.mutable_graph();
  for (onnx::ValueInfoProto& input : *graph.mutable_input()) {
    onnx::TensorShapeProto& shape = *input.mutable_type()->mutable_tensor_type()->mutable_shape();
    if (shape.dim_size() > 0) shape.mutable_dim(0)->set_dim_param("batch");
  }
  graph.clear_value_info();
  for (onnx::ValueInfoProto& output : *graph.mutable_output())
    output.mutable_type()->mutable_tensor_type()->clear_shape();
  GraphIndex index(graph);
  for (const onnx::NodeProto& node : graph.node()) {
    std::vector<int64_t> shape = node.op_type() == "Reshape" ? index.integers(&node, 1) : std::vector<int64_t>();
    if (shape.empty() || shape.front() != 1) continue;
    shape.front() = 0;  // which keeps the input's
    set_integers(*index.constant(&node, 1), {std::ssize(shape)}, shape);
  }
  return model.SerializeAsString();
}

Tensor stacked(std::span<const Tensor* const> inputs) {
  Tensor all{inputs.front()->shape};
  all.shape.front() = std::ssize(inputs);
  all.values.reserve(inputs.size() * inputs.front()->values.size());
  for (const Tensor* input : inputs) all.values.insert(all.values.end(), input->values.begin(), input->values.end());
  return all;
}

std::optional<std::vector<std::vector<Tensor>>> unstacked(std::span<const TensorView> outputs, size_t count) {
  std::vector<std::vector<Tensor>> all(count);
  for (auto [shape, values] : outputs) {
    if (shape.empty() || std::exchange(shape.front(), 1) != static_cast<int64_t>(count)) return std::nullopt;
    const size_t each = values.size() / count;
    for (size_t i = 0; i < count; ++i)
      all[i].push_back({shape, {values.begin() + i * each, values.begin() + (i + 1) * each}});
  }
  return all;
}

}  // namespace saccade::inference
