#include "saccade/inference/graph_index.h"

#include "saccade/inference/graph_builder.h"

namespace saccade::inference {

GraphIndex::GraphIndex(onnx::GraphProto& graph) {
  for (onnx::TensorProto& tensor : *graph.mutable_initializer()) constants_[tensor.name()] = &tensor;
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    for (const std::string& output : node.output()) producers_[output] = &node;
    for (const std::string& input : node.input()) ++uses_[input];
  }
}

onnx::NodeProto* GraphIndex::feeding(const onnx::NodeProto* user, int input, std::string_view type) {
  onnx::NodeProto* node = user != nullptr && input < user->input_size() ? producers_[user->input(input)] : nullptr;
  return node != nullptr && node->op_type() == type ? node : nullptr;
}

onnx::TensorProto* GraphIndex::constant(const onnx::NodeProto* user, int input) {
  return user != nullptr && input < user->input_size() ? constants_[user->input(input)] : nullptr;
}

std::vector<int64_t> GraphIndex::integers(const onnx::NodeProto* user, int input) {
  const onnx::TensorProto* tensor = constant(user, input);
  return tensor != nullptr ? integers_of(*tensor) : std::vector<int64_t>();
}

std::vector<float> GraphIndex::floats(const onnx::NodeProto* user, int input) {
  const onnx::TensorProto* tensor = constant(user, input);
  return tensor != nullptr ? floats_of(*tensor) : std::vector<float>();
}

Shape attribute(const onnx::NodeProto& node, std::string_view name, const Shape& otherwise) {
  for (const onnx::AttributeProto& each : node.attribute()) {
    if (each.name() == name) return each.has_i() ? Shape{each.i()} : Shape(each.ints().begin(), each.ints().end());
  }
  return otherwise;
}

}  // namespace saccade::inference
