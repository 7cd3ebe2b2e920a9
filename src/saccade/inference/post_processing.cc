#include "saccade/inference/post_processing.h"

#include <array>
#include <format>
#include <set>

#include "saccade/inference/graph_builder.h"

namespace saccade::inference {
namespace {

/// The graph ranks all pairs of a query and a class, and divides the rank by the number of classes to find the query.
int64_t class_count(const onnx::GraphProto& graph) {
  std::map<std::string, const onnx::TensorProto*> constants;
  for (const onnx::TensorProto& tensor : graph.initializer()) constants[tensor.name()] = &tensor;
  std::string ranks;
  int64_t count = 0;
  for (const onnx::NodeProto& node : graph.node()) {
    const std::string& type = node.op_type();
    if (type == "Constant" && node.attribute_size() == 1 && node.output_size() == 1)
      constants[node.output(0)] = &node.attribute(0).t();
    if (type == "TopK" && node.output_size() == 2) ranks = node.output(1);
    if ((type != "Div" && type != "Mod") || node.input_size() != 2 || node.input(0) != ranks ||
        !constants.contains(node.input(1)))
      continue;
    if (const std::vector<int64_t> divisor = integers_of(*constants.at(node.input(1))); divisor.size() == 1)
      count = divisor.front();
  }
  return count;
}

}  // namespace

std::optional<int64_t> merge_post_processing(onnx::GraphProto& graph) {
  std::set<std::string> outputs;
  for (const onnx::ValueInfoProto& output : graph.output()) outputs.insert(output.name());
  if (graph.input_size() != 2 || graph.input(1).name() != "orig_target_sizes" ||
      outputs != std::set<std::string>{"labels", "boxes", "scores"})
    return std::nullopt;

  const auto constant = [&](const std::string& name) -> onnx::TensorProto& {
    onnx::TensorProto& tensor = *graph.add_initializer();
    tensor.set_name(name);
    return tensor;
  };
  const auto append = [&](const char* type, const std::vector<std::string>& inputs, const Attributes& attributes = {}) {
    onnx::NodeProto& node = *graph.add_node();
    node.set_op_type(type);
    for (const std::string& input : inputs) node.add_input(input);
    node.add_output(std::format("merged/{}", graph.node_size()));
    set_attributes(node, attributes);
    return node.output(0);
  };
  const int64_t count = class_count(graph);
  set_integers(constant("orig_target_sizes"), {1, 2}, std::array<int64_t, 2>{1, 1});  // so boxes run from 0 to 1
  graph.mutable_input()->RemoveLast();
  constexpr std::array<float, 16> kCornersToCentres{0.5, 0, -1, 0, 0, 0.5, 0, -1, 0.5, 0, 1, 0, 0, 0.5, 0, 1};
  set_floats(constant("merged/centring"), {4, 4}, kCornersToCentres);
  set_integers(constant("merged/column"), {3}, std::array<int64_t, 3>{1, -1, 1});
  const std::string labels = append("Cast", {"labels"}, {{"to", int64_t{onnx::TensorProto::FLOAT}}});
  const std::string rows =
      append("Concat",
             {append("MatMul", {"boxes", "merged/centring"}), append("Reshape", {"scores", "merged/column"}),
              append("Reshape", {labels, "merged/column"})},
             {{"axis", int64_t{2}}});
  graph.clear_output();
  declare(*graph.add_output(), rows, {1, 0, 6});
  return count;
}

}  // namespace saccade::inference
