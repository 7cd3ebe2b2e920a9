#include "saccade/inference/chain.h"

#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "saccade/base/error.h"

namespace saccade::inference {
namespace {

constexpr size_t kNoUnit = SIZE_MAX;

/// A branch or a loop may also read the values around it.
void add_reads(const onnx::NodeProto& node, std::vector<std::string>& names) {
  std::ranges::copy_if(node.input(), std::back_inserter(names), [](const auto& name) { return !name.empty(); });
  for (const onnx::AttributeProto& attribute : node.attribute()) {
    for (const onnx::NodeProto& inner : attribute.g().node()) add_reads(inner, names);
    for (const onnx::ValueInfoProto& output : attribute.g().output()) names.push_back(output.name());
  }
}

std::vector<std::string> reads_of(const onnx::NodeProto& node) {
  std::vector<std::string> names;
  add_reads(node, names);
  return names;
}

bool begins_unit(const std::string& type) {
  return type.find("Conv") != std::string::npos || type.find("MatMul") != std::string::npos || type.ends_with("Pool") ||
         type == "Gemm" || type == "LSTM" || type == "GRU";
}

void infer_shapes(onnx::ModelProto& model) {
  onnx::shape_inference::InferShapes(model, onnx::OpSchemaRegistry::Instance(),
                                     onnx::ShapeInferenceOptions(false, 0, /*data_prop_val=*/true));
}

/// The nodes that depend on an input and lead to an output, in the chain's order.
class NodeOrder {
 public:
  explicit NodeOrder(const onnx::GraphProto& graph) : graph_(graph), serves_(graph.node_size()) {
    trace_inputs();
    for (int output = 0; output < graph.output_size(); ++output) trace_output(output);
    sort_nodes();
  }

  /// Gives each node's unit.
  std::vector<size_t> divide(Outline& outline) const {
    std::vector<size_t> unit_of(graph_.node_size(), kNoUnit);
    const std::vector<bool> barred = barred_cuts();
    for (size_t place = 0; place < order_.size(); ++place) {
      const std::string& type = graph_.node(order_[place]).op_type();
      const Outputs serves = serves_[order_[place]];
      std::vector<Outline::Unit>& units = outline.units;
      if (units.empty() ||
          (!barred[place] && (serves != units.back().serves || (begins_unit(type) && begins_unit(units.back().name)))))
        units.push_back({type});
      if (!begins_unit(units.back().name) && begins_unit(type)) units.back().name = type;
      units.back().serves |= serves;
      unit_of[order_[place]] = units.size() - 1;
    }
    list_edges(unit_of, outline);
    return unit_of;
  }

 private:
  static constexpr int kCaller = -1;

  void trace_inputs() {
    for (const onnx::ValueInfoProto& input : graph_.input()) makers_[input.name()] = kCaller;
    for (const onnx::TensorProto& constant : graph_.initializer()) makers_.erase(constant.name());
    for (int index = 0; index < graph_.node_size(); ++index) {
      std::vector<std::string>& reads = reads_.emplace_back(reads_of(graph_.node(index)));
      std::erase_if(reads, [&](const std::string& name) { return !makers_.contains(name); });
      if (reads.empty()) continue;
      for (const std::string& name : graph_.node(index).output()) makers_[name] = index;
    }
  }

  void trace_output(int output) {
    const std::string& name = graph_.output(output).name();
    if (!makers_.contains(name) || makers_.at(name) == kCaller)
      throw Error("its output {} is not worked out from an input", name);
    const Outputs bit = Outputs{1} << static_cast<unsigned>(output);
    serves_[makers_.at(name)] |= bit;
    int depth = 0;
    for (int index = makers_.at(name); index >= 0; --index) {
      if ((serves_[index] & bit) == 0) continue;
      ++depth;
      for (const std::string& read : reads_[index]) {
        if (makers_.at(read) != kCaller) serves_[makers_.at(read)] |= bit;
      }
    }
    by_depth_.emplace(depth, bit);
  }

  void sort_nodes() {
    Outputs done = 0;
    for (const Outputs bit : by_depth_ | std::views::values) {
      for (int index = 0; index < graph_.node_size(); ++index) {
        if ((serves_[index] & bit) != 0 && (serves_[index] & done) == 0) order_.push_back(index);
      }
      done |= bit;
    }
  }

  /// For each place in the order, whether anything but a float tensor would cross before it.
  [[nodiscard]] std::vector<bool> barred_cuts() const {
    std::set<std::string> floats;
    for (const auto* values : {&graph_.input(), &graph_.value_info(), &graph_.output()}) {
      for (const onnx::ValueInfoProto& value : *values) {
        if (value.type().tensor_type().elem_type() == onnx::TensorProto::FLOAT) floats.insert(value.name());
      }
    }
    std::vector<bool> barred(order_.size());
    std::map<std::string, size_t> checked_to;
    for (size_t place = 0; place < order_.size(); ++place) {
      for (const std::string& name : reads_[order_[place]]) {
        if (!floats.contains(name))
          std::fill(barred.begin() + std::exchange(checked_to[name], place) + 1, barred.begin() + place + 1, true);
      }
      for (const std::string& name : graph_.node(order_[place]).output()) checked_to[name] = place;
    }
    return barred;
  }

  void list_edges(const std::vector<size_t>& unit_of, Outline& outline) const {
    const auto from_cut = [&](const std::string& name) {
      return makers_.at(name) == kCaller ? 0 : unit_of[makers_.at(name)] + 1;
    };
    std::map<std::string, size_t> listed;
    for (const int node : order_) {
      for (const std::string& name : reads_[node]) {
        if (from_cut(name) > unit_of[node]) continue;
        const auto [entry, is_new] = listed.try_emplace(name, outline.edges.size());
        if (is_new) outline.edges.push_back({name, from_cut(name)});
        outline.edges[entry->second].users.push_back(unit_of[node]);
      }
    }
    for (const onnx::ValueInfoProto& output : graph_.output())
      outline.outputs.push_back({output.name(), from_cut(output.name())});
  }

  const onnx::GraphProto& graph_;
  std::map<std::string, int> makers_;            ///< Of the values that are not constant.
  std::vector<std::vector<std::string>> reads_;  ///< Those, for each node.
  std::vector<Outputs> serves_;
  std::multimap<int, Outputs> by_depth_;
  std::vector<int> order_;
};

/// Under its own type if it is one of `declared`, and else as floats.
void declare_open(onnx::ValueInfoProto& value, const std::string& name, const auto& declared) {
  const auto found = std::ranges::find(declared, name, &onnx::ValueInfoProto::name);
  value.set_name(name);
  value.mutable_type()->mutable_tensor_type()->set_elem_type(
      found != declared.end() ? found->type().tensor_type().elem_type() : onnx::TensorProto::FLOAT);
}

}  // namespace

bool Outline::crosses(const Edge& edge, size_t cut, Outputs wanted) const {
  return edge.from_cut <= cut && std::ranges::any_of(edge.users, [&](size_t user) {
           return user >= cut && (units[user].serves & wanted) != 0;
         });
}

std::vector<std::string> Outline::crossing(size_t cut, Outputs wanted) const {
  std::vector<std::string> names;
  for (const Edge& edge : edges) {
    if (crosses(edge, cut, wanted)) names.push_back(edge.name);
  }
  return names;
}

size_t Outline::end_of(Outputs wanted) const {
  size_t end = 0;
  for (size_t index = 0; index < outputs.size(); ++index) {
    if ((wanted >> index & 1U) != 0) end = std::max(end, outputs[index].from_cut);
  }
  return end;
}

Chain::Chain(std::string_view onnx) : model_(std::make_unique<onnx::ModelProto>()) {
  constexpr int kMostOutputs = 64;
  if (!model_->ParseFromArray(onnx.data(), static_cast<int>(onnx.size())) || model_->graph().output_size() == 0)
    throw Error("not an ONNX model, or a damaged one");
  if (model_->graph().output_size() > kMostOutputs) throw Error("over the limit of {} outputs", kMostOutputs);
  infer_shapes(*model_);
  unit_of_ = NodeOrder(model_->graph()).divide(outline_);
  // A unit that could not be divided runs whole, so it needs the inputs of all its nodes.
  for (size_t cut = outline_.units.size(); cut > 0; --cut) {
    for (const Outline::Edge& edge : outline_.edges) {
      if (edge.from_cut != cut) continue;
      for (const size_t user : edge.users) outline_.units[cut - 1].serves |= outline_.units[user].serves;
    }
  }
}

Chain::~Chain() = default;

Piece Chain::piece(size_t first, size_t last, Outputs wanted) const {
  const auto runs = [&](size_t unit) {
    return unit >= first && unit < last && (outline_.units[unit].serves & wanted) != 0;
  };
  Piece piece;
  for (size_t index = 0; const auto& [name, from_cut] : outline_.outputs) {
    if ((wanted >> index++ & 1U) != 0 && runs(from_cut - 1)) piece.outputs.push_back(name);
  }
  piece.results = piece.outputs.size();
  for (const Outline::Edge& edge : outline_.edges) {
    if (edge.from_cut <= first && std::ranges::any_of(edge.users, runs)) piece.inputs.push_back(edge.name);
    if (edge.from_cut > first && outline_.crosses(edge, last, wanted) &&
        std::ranges::count(piece.outputs, edge.name) == 0)
      piece.outputs.push_back(edge.name);
  }
  if (piece.outputs.empty()) return {};

  const onnx::GraphProto& whole = model_->graph();
  std::set<std::string> needed;
  std::vector<int> nodes;
  for (int index = whole.node_size() - 1; index >= 0; --index) {
    const onnx::NodeProto& node = whole.node(index);
    const auto is_needed = [&](const std::string& name) { return needed.contains(name); };
    if (unit_of_[index] == kNoUnit ? std::ranges::none_of(node.output(), is_needed) : !runs(unit_of_[index])) continue;
    nodes.push_back(index);
    std::ranges::move(reads_of(node), std::inserter(needed, needed.end()));
  }

  onnx::ModelProto model;
  model.set_ir_version(std::max<int64_t>(model_->ir_version(), 4));
  *model.mutable_opset_import() = model_->opset_import();
  *model.mutable_functions() = model_->functions();
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.set_name(whole.name());
  for (const int index : nodes | std::views::reverse) *graph.add_node() = whole.node(index);
  for (const onnx::TensorProto& constant : whole.initializer()) {
    if (needed.contains(constant.name())) *graph.add_initializer() = constant;
  }
  for (const std::string& name : piece.inputs) declare_open(*graph.add_input(), name, whole.input());
  for (const std::string& name : piece.outputs) declare_open(*graph.add_output(), name, whole.output());
  piece.onnx = model.SerializeAsString();
  return piece;
}

std::string with_shapes(const Piece& piece, const std::vector<Shape>& shapes) {
  onnx::ModelProto model;
  if (!model.ParseFromString(piece.onnx)) throw Error("a piece of the model is damaged");
  for (size_t index = 0; onnx::ValueInfoProto& input : *model.mutable_graph()->mutable_input()) {
    onnx::TensorShapeProto& shape = *input.mutable_type()->mutable_tensor_type()->mutable_shape();
    for (const int64_t length : shapes.at(index++)) shape.add_dim()->set_dim_value(length);
  }
  infer_shapes(model);
  return model.SerializeAsString();
}

}  // namespace saccade::inference
