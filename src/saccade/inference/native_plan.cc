#include "saccade/inference/native_plan.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "saccade/inference/graph_builder.h"
#include "saccade/inference/graph_index.h"

namespace saccade::inference {
namespace {

using image::Activation;
using image::kSlabChannels;
using Layer = NativePlan::Layer;
using Map = std::vector<size_t>;

constexpr int kMostShrink = 32;

struct Unsupported : std::exception {};

void require(bool condition) {
  if (!condition) throw Unsupported();
}

/// What lies between some maps at the cut, or else the picture, and some of the graph's values.
struct GraphPart {
  std::vector<onnx::ValueInfoProto> given;
  std::vector<std::string> wanted;
};

class NativePlanBuilder {
 public:
  NativePlanBuilder(const onnx::GraphProto& graph, GraphIndex& index) : graph_(graph), index_(index) {}

  NativePlan run(const GraphPart& part) {
    const auto& shape = graph_.input(0).type().tensor_type().shape();
    require(shape.dim_size() == 4);
    plan_.planes = static_cast<int>(shape.dim(1).dim_value());
    require(plan_.planes > 0 && plan_.planes <= image::kMostPlanes);
    require(shape.dim(2).dim_value() % kMostShrink == 0 && shape.dim(3).dim_value() % kMostShrink == 0);
    for (const onnx::ValueInfoProto& map : part.given)
      append(map.name(), {.kind = Layer::Kind::kGiven}, kCutShrink,
             map.type().tensor_type().shape().dim(1).dim_value());
    const std::vector<const onnx::NodeProto*> nodes = last_nodes_first(part.wanted);
    for (const onnx::NodeProto* node : nodes | std::views::reverse) read(*node);
    const bool ends_in_rows = !plan_.output_maps.empty();
    require(ends_in_rows || part.wanted.front() != graph_.output(0).name());
    for (const std::string& name : ends_in_rows ? std::span<const std::string>() : part.wanted)
      plan_.output_maps.push_back(maps_.at(name));
    // Only now is it known which convolutions got SiLU, and so whether each slab has 16 bits or 32.
    const auto is_float = [&](size_t slab) {
      return plan_.layers[plan_.slabs[slab].layer].activation != Activation::kSilu;
    };
    for (const Layer& layer : plan_.layers) {
      require(std::ranges::none_of(layer.inputs, is_float) && std::ranges::none_of(layer.residuals, is_float));
      require(layer.activation == Activation::kSilu ||
              (layer.kind == Layer::Kind::kPointwise && layer.residuals.empty()));
    }
    for (const Map& map : plan_.output_maps) {
      require(!ends_in_rows || (std::ranges::all_of(map, is_float) && channels(map) == channels(plan_.output_maps[0])));
    }
    return std::move(plan_);
  }

 private:
  /// Those that it takes to make the wanted values from the maps that there are.
  std::vector<const onnx::NodeProto*> last_nodes_first(std::span<const std::string> wanted) {
    std::set<std::string_view> needed(wanted.begin(), wanted.end());
    std::vector<const onnx::NodeProto*> nodes;
    for (int index = graph_.node_size() - 1; index >= 0; --index) {
      const onnx::NodeProto& node = graph_.node(index);
      require(node.input_size() > 0 && node.output_size() == 1);
      if (!needed.contains(node.output(0)) || maps_.contains(node.output(0))) continue;
      nodes.push_back(&node);
      needed.insert(node.input().begin(), node.input().end());
    }
    return nodes;
  }

  void read(const onnx::NodeProto& node) {
    const std::string& type = node.op_type();
    if (type == "Conv") return convolve(node);
    if (type == "Sigmoid" || type == "Mul") return activate(node);
    if (type == "Add") return add(node);
    if (type == "Concat" && attribute(node, "axis") == Shape{1}) return join(node);
    if (type == "MaxPool") return pool(node);
    if (type == "Resize") return upsample(node);
    if (type == "Transpose") return finish(node);
    require(type == "Reshape" || type == "Concat");  // finish() checks these; nothing else can use them
  }

  const Map& map_at(const onnx::NodeProto* node, int input) {
    require(node != nullptr && input < node->input_size() && maps_.contains(node->input(input)));
    return maps_.at(node->input(input));
  }
  int shrink_of(const Map& map) { return plan_.slabs[map.front()].shrink; }
  int64_t channels(const Map& map) {
    int64_t sum = 0;
    for (const size_t slab : map) sum += plan_.slabs[slab].channels;
    return sum;
  }

  /// The layer that makes this input, which may still be changed since `uses` nodes in all read it.
  Layer& maker_of(const onnx::NodeProto* node, int input, int uses) {
    const Map& map = map_at(node, input);
    Layer& layer = plan_.layers[plan_.slabs[map.front()].layer];
    require(layer.outputs == map && index_.uses(node->input(input)) == uses);
    return layer;
  }

  void append(const std::string& name, Layer layer, int shrink, int64_t channel_count) {
    require(shrink > 0 && shrink <= kMostShrink);
    for (int64_t left = channel_count; left > 0; left -= kSlabChannels) {
      layer.outputs.push_back(plan_.slabs.size());
      plan_.slabs.push_back({shrink, static_cast<int>(std::min<int64_t>(left, kSlabChannels)), plan_.layers.size()});
    }
    maps_[name] = layer.outputs;
    plan_.layers.push_back(std::move(layer));
  }

  /// For layers that work slab by slab.
  const Map& whole_slabs(const onnx::NodeProto& node) {
    const Map& map = map_at(&node, 0);
    require(channels(map) == std::ssize(map) * kSlabChannels);
    return map;
  }

  void convolve(const onnx::NodeProto& node) {
    const std::vector<float> kernel = index_.floats(&node, 1);
    Layer layer{.biases = index_.floats(&node, 2), .activation = Activation::kNone};
    const int64_t filters = std::ssize(layer.biases);
    require(!kernel.empty() && filters > 0 && attribute(node, "dilations", {1, 1}) == Shape{1, 1});
    layer.biases.resize((filters + kSlabChannels - 1) / kSlabChannels * kSlabChannels);
    const auto is = [&](int64_t inputs, int64_t side, int64_t stride, int64_t padding, int64_t groups) {
      return shape_of(*index_.constant(&node, 1)) == Shape{filters, inputs, side, side} &&
             std::ssize(kernel) == filters * inputs * side * side &&
             attribute(node, "strides", {1, 1}) == Shape(2, stride) &&
             attribute(node, "pads", Shape(4, 0)) == Shape(4, padding) &&
             attribute(node, "group", {1}) == Shape{groups};
    };
    // For each slab of outputs, interleaves the weights of two inputs at a time. No input means no weight.
    const auto pack_pairs = [&](const std::vector<std::optional<int64_t>>& inputs) {
      for (int64_t first = 0; first < filters; first += kSlabChannels) {
        for (size_t i = 0; i < inputs.size() * kSlabChannels; ++i) {
          const int64_t filter = first + i / 2 % kSlabChannels;
          const std::optional<int64_t> input = inputs[i / (2 * kSlabChannels) * 2 + i % 2];
          layer.weights.push_back(input && filter < filters ? kernel[filter * (kernel.size() / filters) + *input] : 0);
        }
      }
    };
    std::vector<std::optional<int64_t>> inputs;

    if (node.input(0) == graph_.input(0).name()) {
      require(filters == kSlabChannels && is(plan_.planes, 6, 2, 2, 1));
      for (int i = 0; i < plan_.planes * 6 * 6; ++i) inputs.emplace_back(i);
      pack_pairs(inputs);
      return append(node.output(0), std::move(layer), 2, filters);
    }
    layer.inputs = map_at(&node, 0);
    const int shrink = shrink_of(layer.inputs);
    if (is(channels(layer.inputs), 1, 1, 0, 1)) {
      layer.kind = Layer::Kind::kPointwise;
      for (int64_t next = 0; const size_t slab : layer.inputs) {
        for (int i = 0; i < kSlabChannels; ++i)
          inputs.push_back(i < plan_.slabs[slab].channels ? std::optional(next++) : std::nullopt);
      }
      pack_pairs(inputs);
      read_ranges(node.input(0), inputs, layer);
      return append(node.output(0), std::move(layer), shrink, filters);
    }
    layer.kind = Layer::Kind::kDepthwise;
    layer.reach = is(1, 3, 2, 1, filters) ? 2 : 1;
    require(is(1, 3, layer.reach, 1, filters) && channels(whole_slabs(node)) == filters);
    for (int64_t i = 0; i < filters * 9; ++i) {
      layer.weights.push_back(
          kernel[(i / (9 * kSlabChannels) * kSlabChannels + i % kSlabChannels) * 9 + i / kSlabChannels % 9]);
    }
    const int result = shrink * layer.reach;
    append(node.output(0), std::move(layer), result, filters);
  }

  /// From the graph's quantization annotations, which tools/detector/calibrate.py writes.
  void read_ranges(const std::string& value, std::span<const std::optional<int64_t>> inputs, Layer& layer) {
    const auto noted = std::ranges::find(graph_.quantization_annotation(), value, &onnx::TensorAnnotation::tensor_name);
    if (noted == graph_.quantization_annotation().end()) return;
    std::vector<float> steps;
    std::string zeros;
    for (const onnx::StringStringEntryProto& entry : noted->quant_parameter_tensor_names()) {
      const onnx::TensorProto* tensor = index_.constant(entry.value());
      if (tensor != nullptr && entry.key() == "SCALE_TENSOR") steps = floats_of(*tensor);
      if (tensor != nullptr && entry.key() == "ZERO_POINT_TENSOR") zeros = tensor->raw_data();
    }
    const bool whole = std::ssize(steps) == channels(layer.inputs) && zeros.size() == steps.size();
    if (!whole || !std::ranges::all_of(steps, [](float step) { return step > 0; })) return;
    for (const std::optional<int64_t>& input : inputs) {
      layer.steps.push_back(input ? steps[*input] : 1);
      layer.zeros.push_back(input ? static_cast<uint8_t>(zeros[*input]) : 0);
    }
    plan_.calibrated = true;
  }

  // SiLU is exported as Mul(x, Sigmoid(x)).
  void activate(const onnx::NodeProto& node) {
    const bool silu = node.op_type() == "Mul";
    if (!silu && index_.uses(node.input(0)) == 2) return;
    const onnx::NodeProto* gate = index_.feeding(&node, 1, "Sigmoid");
    require(index_.feeding(&node, 0, "Conv") != nullptr &&
            (!silu || (gate != nullptr && gate->input(0) == node.input(0))));
    Layer& layer = maker_of(&node, 0, silu ? 2 : 1);
    layer.activation = silu ? Activation::kSilu : Activation::kSigmoid;
    maps_[node.output(0)] = layer.outputs;
  }

  void add(const onnx::NodeProto& node) {
    Layer& layer = maker_of(&node, 0, 1);
    const Map& other = map_at(&node, 1);
    require(index_.feeding(&node, 0, "Mul") != nullptr && layer.kind == Layer::Kind::kPointwise &&
            std::ranges::max(other) < layer.outputs.front() && shrink_of(other) == shrink_of(layer.outputs) &&
            other.size() == layer.outputs.size() && channels(other) == channels(whole_slabs(node)));
    layer.residuals = other;
    maps_[node.output(0)] = layer.outputs;
  }

  void join(const onnx::NodeProto& node) {
    Map joined;
    for (int input = 0; input < node.input_size(); ++input) {
      const Map& part = map_at(&node, input);
      require(shrink_of(part) == shrink_of(map_at(&node, 0)));
      joined.insert(joined.end(), part.begin(), part.end());
    }
    maps_[node.output(0)] = joined;
  }

  void pool(const onnx::NodeProto& node) {
    const Map& map = whole_slabs(node);
    const Shape pads = attribute(node, "pads");
    require(!pads.empty() && pads[0] >= 0 && pads[0] < 64 && pads == Shape(4, pads[0]) &&
            attribute(node, "kernel_shape") == Shape(2, 2 * pads[0] + 1) &&
            attribute(node, "strides", {1, 1}) == Shape{1, 1} && attribute(node, "dilations", {1, 1}) == Shape{1, 1});
    append(node.output(0), {.kind = Layer::Kind::kMaxPool, .inputs = map, .reach = static_cast<int>(pads[0])},
           shrink_of(map), channels(map));
  }

  void upsample(const onnx::NodeProto& node) {
    const Map& map = whole_slabs(node);
    for (const onnx::AttributeProto& each : node.attribute()) {
      require(!each.has_s() || each.s() == "nearest" || each.s() == "asymmetric" || each.s() == "floor");
    }
    require(index_.floats(&node, 2) == std::vector<float>{1, 1, 2, 2});
    append(node.output(0), {.kind = Layer::Kind::kUpsample, .inputs = map}, shrink_of(map) / 2, channels(map));
  }

  // The output is Transpose(Concat(Reshape(map)...)), which is how slabs are ordered anyway.
  void finish(const onnx::NodeProto& node) {
    const onnx::NodeProto* all = index_.feeding(&node, 0, "Concat");
    require(node.output(0) == graph_.output(0).name() && attribute(node, "perm") == Shape{0, 2, 1} && all != nullptr &&
            attribute(*all, "axis") == Shape{2});
    for (int part = 0; part < all->input_size(); ++part) {
      const onnx::NodeProto* flat = index_.feeding(all, part, "Reshape");
      plan_.output_maps.push_back(map_at(flat, 0));
      require(index_.integers(flat, 1) == Shape{1, channels(plan_.output_maps.back()), -1});
    }
  }

  const onnx::GraphProto& graph_;
  GraphIndex& index_;
  NativePlan plan_;
  std::map<std::string, Map> maps_;
};

}  // namespace

std::optional<NativePlan> plan_native(const std::string& onnx) try {
  onnx::ModelProto model;
  require(model.ParseFromString(onnx));
  onnx::GraphProto& graph = *model.mutable_graph();
  require(graph.input_size() == 1 && graph.output_size() == 1);
  GraphIndex index(graph);
  return NativePlanBuilder(graph, index).run({.wanted = {graph.output(0).name()}});
} catch (const Unsupported&) {
  return std::nullopt;
}

StagePlans plan_stages(std::string_view detector, std::string_view additions) {
  onnx::ModelProto model, added;
  require(model.ParseFromArray(detector.data(), static_cast<int>(detector.size())) &&
          added.ParseFromArray(additions.data(), static_cast<int>(additions.size())));
  onnx::GraphProto& graph = *model.mutable_graph();
  graph.mutable_node()->MergeFrom(added.graph().node());
  graph.mutable_initializer()->MergeFrom(added.graph().initializer());

  const auto& inputs = added.graph().input();
  const std::vector<onnx::ValueInfoProto> cut(inputs.begin(), inputs.end() - 1), code(inputs.end() - 1, inputs.end());
  std::vector<std::string> from_front, decoded;
  for (const onnx::ValueInfoProto& map : cut) {
    from_front.push_back(map.name());
    decoded.push_back("decoded_" + map.name());
  }
  from_front.emplace_back("exit");
  GraphIndex index(graph);
  const auto plan = [&](const GraphPart& part) { return NativePlanBuilder(graph, index).run(part); };
  return {plan({{}, from_front}), plan({cut, {"code"}}), plan({code, decoded}), plan({cut, {graph.output(0).name()}})};
}

}  // namespace saccade::inference
