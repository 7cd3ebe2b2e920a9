#include "saccade/inference/network.h"

#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "saccade/base/error.h"
#include "saccade/inference/graph_builder.h"
#include "saccade/inference/post_processing.h"
#include "saccade/inference/yolox_tuning.h"

namespace saccade::inference {
namespace {

/// Open dimensions are 0.
Shape shape_of(const onnx::ValueInfoProto& value) {
  Shape shape;
  for (const auto& dimension : value.type().tensor_type().shape().dim()) shape.push_back(dimension.dim_value());
  return shape;
}

double elements(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>()); }

double count_flops(const onnx::GraphProto& graph) {
  std::map<std::string, Shape> shapes;
  for (const auto* values : {&graph.input(), &graph.value_info(), &graph.output()}) {
    for (const onnx::ValueInfoProto& value : *values) shapes[value.name()] = shape_of(value);
  }
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    shapes[tensor.name()] = {tensor.dims().begin(), tensor.dims().end()};
  }
  double flops = 0;
  for (const onnx::NodeProto& node : graph.node()) {
    if (node.input_size() < 2 || node.output_size() < 1) continue;
    const Shape& left = shapes[node.input(0)];
    const Shape& right = shapes[node.input(1)];
    const Shape& result = shapes[node.output(0)];
    if (left.empty() || right.empty() || result.empty() || right.front() <= 0 || result.back() <= 0) continue;
    if (node.op_type() == "Conv") flops += 2 * elements(result) * elements(right) / right.front();
    if (node.op_type() == "ConvTranspose") flops += 2 * elements(left) * elements(right) / right.front();
    if (node.op_type() == "MatMul") flops += 2 * elements(result) * left.back();
    if (node.op_type() == "Gemm") flops += 2 * elements(left) * result.back();
  }
  return flops;
}

/// Without ONNX's shape inference, whose tables take 8 MB. Only strides shrink the picture, and Resize doubles it.
double flops_per_pixel(const onnx::GraphProto& graph) {
  std::map<std::string, double> weights, pixels{{graph.input(0).name(), 1}};
  for (const onnx::TensorProto& tensor : graph.initializer())
    weights[tensor.name()] = elements({tensor.dims().begin(), tensor.dims().end()});
  double flops = 0;
  for (const onnx::NodeProto& node : graph.node()) {
    if (node.input_size() == 0) continue;
    double share = pixels[node.input(0)] * (node.op_type() == "Resize" ? 4 : 1);
    for (const onnx::AttributeProto& attribute : node.attribute()) {
      if (attribute.name() == "strides") share /= elements({attribute.ints().begin(), attribute.ints().end()});
    }
    for (const std::string& output : node.output()) pixels[output] = share;
    if (node.op_type() == "Conv" && node.input_size() > 1) flops += 2 * share * weights[node.input(1)];
  }
  return flops;
}

void take_planes(onnx::GraphProto& graph, const Shape& pixels) {
  const std::string name = graph.input(0).name();
  const int64_t type = graph.input(0).type().tensor_type().elem_type();
  const auto prepend = [&](const char* op, const std::string& from, const std::string& to,
                           const Attributes& attributes) {
    onnx::NodeProto& node = *graph.add_node();
    node.set_op_type(op);
    node.add_input(from);
    node.add_output(to);
    set_attributes(node, attributes);
    auto& nodes = *graph.mutable_node();
    std::rotate(nodes.pointer_begin(), nodes.pointer_end() - 1, nodes.pointer_end());
  };
  prepend("Cast", name + "/pixels", name, {{"to", type}});
  prepend("Transpose", name + "/planes", name + "/pixels", {{"perm", std::vector<int64_t>{0, 2, 3, 1}}});
  declare(*graph.mutable_input(0), name + "/planes", {pixels[0], 3, pixels[1], pixels[2]});
}

}  // namespace

Network::Network(const Model& model)
    : model_(std::make_unique<onnx::ModelProto>()), planes_(model.manifest.input.planes()) {
  if (!model_->ParseFromString(model.read()) || model_->graph().input_size() == 0) {
    throw Error("{}: not an ONNX model, or a damaged one", model.origin());
  }
  onnx::GraphProto& graph = *model_->mutable_graph();
  std::set<std::string> constants;
  for (const onnx::TensorProto& tensor : graph.initializer()) {
    constants.insert(tensor.name());
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
      throw Error("{}: keeps its weights in other files; save it as one file", model.origin());
    }
  }
  // Old exports list their weights as inputs too.
  for (int i = graph.input_size() - 1; i >= 0; --i) {
    if (constants.contains(graph.input(i).name())) graph.mutable_input()->DeleteSubrange(i, 1);
  }
  model_->set_ir_version(std::max<int64_t>(model_->ir_version(), 4));
  post_processed_classes_ = merge_post_processing(graph);

  if (const Shape pixels = graph.input_size() == 1 ? shape_of(graph.input(0)) : Shape();
      pixels.size() == 4 && pixels[3] == 3) {
    take_planes(graph, pixels);
  }
  const bool masked = graph.input_size() == 2 && graph.input(1).name() == "pixel_mask";
  const Shape shape = graph.input_size() == 1 || masked ? shape_of(graph.input(0)) : Shape();
  if (shape.size() != 4 || shape[0] > 1 || (shape[1] > 0 && shape[1] != planes_) ||
      graph.input(0).type().tensor_type().elem_type() != onnx::TensorProto::FLOAT) {
    throw Error("{}: must take one float32 picture of shape [1, {}, height, width]", model.origin(), planes_);
  }
}

Network::~Network() = default;

std::optional<Size> Network::declared_size() const {
  const Shape shape = shape_of(model_->graph().input(0));
  if (shape[2] <= 0 || shape[3] <= 0) return std::nullopt;
  return Size{static_cast<int>(shape[3]), static_cast<int>(shape[2])};
}

std::vector<Network::Output> Network::float_outputs() const {
  const std::set<std::string> only_moving{"Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Cast"};
  std::map<std::string, std::string> operations;  // by value; nodes are in the order in which they can run
  for (const onnx::NodeProto& node : model_->graph().node()) {
    const bool moves = only_moving.contains(node.op_type()) && node.input_size() > 0;
    for (const std::string& value : node.output())
      operations[value] = moves ? operations[node.input(0)] : node.op_type();
  }
  std::vector<Output> outputs;
  for (const onnx::ValueInfoProto& output : model_->graph().output()) {
    if (output.type().tensor_type().elem_type() == onnx::TensorProto::FLOAT)
      outputs.push_back({output.name(), operations[output.name()], shape_of(output)});
  }
  return outputs;
}

std::string Network::metadata(std::string_view key) const {
  for (const onnx::StringStringEntryProto& entry : model_->metadata_props()) {
    if (entry.key() == key) return entry.value();
  }
  return "";
}

bool Network::tune_yolox(int class_count, std::span<const int> labels) {
  fold_focus_layer(*model_->mutable_graph());
  return keep_classes(*model_->mutable_graph(), class_count, labels);
}

Network::Sized Network::at_size(Size input) const {
  onnx::ModelProto model = *model_;
  onnx::GraphProto& graph = *model.mutable_graph();
  declare(*graph.mutable_input(0), std::string(graph.input(0).name()), {1, planes_, input.height, input.width});
  if (graph.input_size() == 2) {  // DETR's mask of real pixels, which is all of them
    Shape shape = shape_of(graph.input(1));
    if (shape.size() != 3 || shape[1] <= 0 || shape[2] <= 0) shape = {1, input.height, input.width};
    shape[0] = 1;
    onnx::TensorProto& mask = *graph.add_initializer();
    mask.set_name(graph.input(1).name());
    set_integers(mask, shape, std::vector<int64_t>(static_cast<size_t>(elements(shape)), 1));
    graph.mutable_input()->RemoveLast();
  }
  graph.clear_value_info();
  for (onnx::ValueInfoProto& output : *graph.mutable_output())
    output.mutable_type()->mutable_tensor_type()->clear_shape();
  onnx::shape_inference::InferShapes(model, onnx::OpSchemaRegistry::Instance(),
                                     onnx::ShapeInferenceOptions(false, 0, /*data_prop_val=*/true));
  return {model.SerializeAsString(), count_flops(graph) / 1e9};
}

double Network::gflops_per_pixel() const { return flops_per_pixel(model_->graph()) / 1e9; }

Network::Sized Network::at_any_size() const { return {model_->SerializeAsString(), gflops_per_pixel()}; }

}  // namespace saccade::inference
