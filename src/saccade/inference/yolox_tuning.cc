#include "saccade/inference/yolox_tuning.h"

#include <algorithm>
#include <optional>
#include <set>

#include "saccade/inference/graph_builder.h"
#include "saccade/inference/graph_index.h"

namespace saccade::inference {
namespace {

/// For a slice that takes every second sample along `axis`, where it starts.
std::optional<int64_t> phase_of(GraphIndex& index, const onnx::NodeProto* slice, int64_t axis) {
  const Shape start = index.integers(slice, 1);
  if (index.integers(slice, 3) != Shape{axis} || index.integers(slice, 4) != Shape{2}) return std::nullopt;
  return start == Shape{0} || start == Shape{1} ? std::optional(start[0]) : std::nullopt;
}

void remove_unused(onnx::GraphProto& graph) {
  std::set<std::string> used;
  for (const onnx::ValueInfoProto& output : graph.output()) used.insert(output.name());
  const auto is_used = [&](const std::string& name) { return used.contains(name); };
  for (int i = graph.node_size() - 1; i >= 0; --i) {
    if (std::ranges::any_of(graph.node(i).output(), is_used)) {
      used.insert(graph.node(i).input().begin(), graph.node(i).input().end());
    } else {
      graph.mutable_node()->DeleteSubrange(i, 1);
    }
  }
}

}  // namespace

bool fold_focus_layer(onnx::GraphProto& graph) {
  GraphIndex index(graph);
  const auto conv = std::ranges::find(*graph.mutable_node(), "Conv", &onnx::NodeProto::op_type);
  if (conv == graph.mutable_node()->end()) return false;
  const onnx::NodeProto* concat = index.feeding(&*conv, 0, "Concat");
  onnx::TensorProto* kernel = index.constant(&*conv, 1);
  if (concat == nullptr || concat->input_size() != 4 || kernel == nullptr) return false;
  const std::vector<float> small = floats_of(*kernel);
  const int64_t filters = std::ssize(small) / (12 * 9);
  if (shape_of(*kernel) != Shape{filters, 12, 3, 3} || attribute(*conv, "pads") != Shape(4, 1) ||
      attribute(*conv, "strides") != Shape(2, 1)) {
    return false;
  }

  const std::string picture = graph.input(0).name();
  std::vector<float> large(filters * 3 * 36);
  for (int part = 0; part < 4; ++part) {
    const onnx::NodeProto* columns = index.feeding(concat, part, "Slice");
    const onnx::NodeProto* rows = index.feeding(columns, 0, "Slice");
    const auto first_column = phase_of(index, columns, 3);
    const auto first_row = phase_of(index, rows, 2);
    if (!first_column || !first_row || rows->input(0) != picture) return false;
    for (int64_t filter = 0; filter < filters; ++filter) {
      for (int i = 0; i < 3 * 9; ++i) {
        const int channel = i / 9;
        const int64_t y = 2 * (i / 3 % 3) + *first_row;
        const int64_t x = 2 * (i % 3) + *first_column;
        large[((filter * 3 + channel) * 6 + y) * 6 + x] += small[(filter * 4 + part) * 3 * 9 + i];
      }
    }
  }
  set_floats(*kernel, {filters, 3, 6, 6}, large);
  conv->set_input(0, picture);
  set_attributes(*conv, {{"pads", Shape(4, 2)}, {"strides", Shape(2, 2)}});
  remove_unused(graph);
  return true;
}

// Each of the three scales ends in Reshape(Concat(box, objectness, Sigmoid(Conv))), and a Transpose ends the graph.
bool keep_classes(onnx::GraphProto& graph, int class_count, std::span<const int> labels) {
  GraphIndex index(graph);
  if (graph.node_size() == 0 || graph.node().rbegin()->op_type() != "Transpose") return false;
  const onnx::NodeProto* scales = index.feeding(&*graph.node().rbegin(), 0, "Concat");
  if (scales == nullptr) return false;
  std::vector<onnx::TensorProto*> per_class;
  std::vector<onnx::TensorProto*> shapes;
  for (int scale = 0; scale < scales->input_size(); ++scale) {
    const onnx::NodeProto* reshape = index.feeding(scales, scale, "Reshape");
    if (index.integers(reshape, 1) != Shape{1, 5 + class_count, -1}) return false;
    shapes.push_back(index.constant(reshape, 1));
    const onnx::NodeProto* conv =
        index.feeding(index.feeding(index.feeding(reshape, 0, "Concat"), 2, "Sigmoid"), 0, "Conv");
    for (const int input : {1, 2}) {
      onnx::TensorProto* tensor = index.constant(conv, input);
      if (tensor == nullptr || tensor->dims_size() == 0 || tensor->dims(0) != class_count ||
          floats_of(*tensor).empty() || index.uses(tensor->name()) != 1) {
        return false;
      }
      per_class.push_back(tensor);
    }
  }

  for (onnx::TensorProto* tensor : per_class) {
    const std::vector<float> all = floats_of(*tensor);
    const ptrdiff_t row = std::ssize(all) / class_count;
    std::vector<float> kept;
    for (const int label : labels) kept.insert(kept.end(), all.begin() + label * row, all.begin() + (label + 1) * row);
    Shape shape = shape_of(*tensor);
    shape[0] = std::ssize(labels);
    set_floats(*tensor, shape, kept);
  }
  for (onnx::TensorProto* shape : shapes) set_integers(*shape, {3}, Shape{1, 5 + std::ssize(labels), -1});
  return true;
}

}  // namespace saccade::inference
