#include "saccade/models/detr_export.h"

#include <array>
#include <cmath>
#include <format>
#include <numbers>

#include "saccade/models/graph_builder.h"
#include "saccade/models/safetensors.h"

namespace saccade::models {
namespace {

constexpr int64_t kWidth = 256;
constexpr int64_t kAttentionHeads = 8;
constexpr int64_t kQueries = 100;
constexpr int kLayers = 6;

class DetrExport {
 public:
  explicit DetrExport(std::string_view safetensors) : weights_(safetensors) {}

  std::string run() {
    const Value features =
        graph_.node("Conv", {backbone(graph_.input("pixel_values", {1, 3, 0, 0})),
                             weight("model.input_projection.weight"), weight("model.input_projection.bias")});
    const Value places = place_codes(features);
    const Value objects = decoder(encoder(transpose(reshape(features, {1, kWidth, -1}), {0, 2, 1}), places), places);
    Value boxes = relu(linear(objects, "bbox_predictor.layers.0"));
    boxes = linear(relu(linear(boxes, "bbox_predictor.layers.1")), "bbox_predictor.layers.2");
    linear(objects, "class_labels_classifier");
    graph_.output("logits", {1, kQueries, 0});
    graph_.node("Sigmoid", {boxes});
    graph_.output("pred_boxes", {1, kQueries, 4});
    return graph_.serialize();
  }

 private:
  using Value = GraphBuilder::Value;

  Value weight(const std::string& name) {
    const Safetensors::Tensor tensor = weights_.get(name);
    return graph_.floats(tensor.shape, tensor.values);
  }
  Value add(const Value& a, const Value& b) { return graph_.node("Add", {a, b}); }
  Value multiply(const Value& a, const Value& b) { return graph_.node("Mul", {a, b}); }
  Value relu(const Value& x) { return graph_.node("Relu", {x}); }
  Value reshape(const Value& x, const Shape& shape) { return graph_.node("Reshape", {x, graph_.integers(shape)}); }
  Value transpose(const Value& x, const Shape& order) { return graph_.node("Transpose", {x}, {{"perm", order}}); }

  Value linear(const Value& x, const std::string& name) {
    return add(graph_.node("MatMul", {x, transpose(weight(name + ".weight"), {1, 0})}), weight(name + ".bias"));
  }

  Value normalize(const Value& x, const std::string& name) {
    return graph_.node("LayerNormalization", {x, weight(name + ".weight"), weight(name + ".bias")});
  }

  Value convolve(const Value& x, const std::string& filter, const std::string& norm, int64_t stride) {
    const std::string prefix = "model.backbone.conv_encoder.model.";
    const Safetensors::Tensor kernel = weights_.get(prefix + filter + ".weight");
    std::vector inputs{graph_.node("Conv", {x, graph_.floats(kernel.shape, kernel.values)},
                                   {{"strides", Shape(2, stride)}, {"pads", Shape(4, kernel.shape.back() / 2)}})};
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
      inputs.push_back(weight(prefix + norm + part));
    }
    return graph_.node("BatchNormalization", inputs);
  }

  Value backbone(const Value& picture) {
    Value x = graph_.node("MaxPool", {relu(convolve(picture, "conv1", "bn1", 2))},
                          {{"kernel_shape", Shape(2, 3)}, {"strides", Shape(2, 2)}, {"pads", Shape(4, 1)}});
    constexpr std::array kBlocks{3, 4, 6, 3};
    for (size_t stage = 0; stage < kBlocks.size(); ++stage) {
      for (int block = 0; block < kBlocks[stage]; ++block) {
        const std::string name = std::format("layer{}.{}.", stage + 1, block);
        const int64_t stride = stage > 0 && block == 0 ? 2 : 1;
        Value branch = relu(convolve(x, name + "conv1", name + "bn1", 1));
        branch = relu(convolve(branch, name + "conv2", name + "bn2", stride));
        branch = convolve(branch, name + "conv3", name + "bn3", 1);
        if (block == 0) x = convolve(x, name + "downsample.0", name + "downsample.1", stride);
        x = relu(add(branch, x));
      }
    }
    return x;
  }

  /// Sines and cosines of each cell's row and column, scaled so that the last is at a full turn: [1, cells, width].
  Value place_codes(const Value& features) {
    std::vector<float> rates;
    std::vector<float> phases;
    for (int i = 0; i < kWidth / 2; ++i) {
      rates.push_back(static_cast<float>(2 * std::numbers::pi / std::pow(10000, (i - i % 2) / (kWidth / 2.0))));
      phases.push_back(i % 2 == 0 ? 0 : std::numbers::pi_v<float> / 2);
    }
    const Value ones =
        add(graph_.node("ConstantOfShape", {graph_.node("Shape", {features}, {{"start", 2}})}), graph_.scalar(1));
    std::vector<Value> codes;
    for (const int axis : {0, 1}) {
      const Value rank = graph_.node("CumSum", {ones, graph_.integer(axis)});
      const Value share = reshape(graph_.node("Div", {rank, graph_.node("ReduceMax", {rank})}), {1, -1, 1});
      const Value angle = add(multiply(share, graph_.floats({kWidth / 2}, rates)), graph_.floats({kWidth / 2}, phases));
      codes.push_back(graph_.node("Sin", {angle}));
    }
    return graph_.node("Concat", codes, {{"axis", 2}});
  }

  /// One attention step of `x`, with its skip connection and normalisation.
  Value attend(const Value& x, const Value& x_places, const Value& other, const Value& other_places,
               const std::string& name) {
    const auto heads = [&](const Value& input, const char* projection, const Shape& order) {
      return transpose(reshape(linear(input, name + projection), {1, -1, kAttentionHeads, kWidth / kAttentionHeads}),
                       order);
    };
    const Value queries = multiply(heads(add(x, x_places), ".q_proj", {0, 2, 1, 3}),
                                   graph_.scalar(1 / std::sqrt(1.0F * kWidth / kAttentionHeads)));
    const Value keys = heads(add(other, other_places), ".k_proj", {0, 2, 3, 1});
    const Value shares = graph_.node("Softmax", {graph_.node("MatMul", {queries, keys})});
    const Value mixed = graph_.node("MatMul", {shares, heads(other, ".v_proj", {0, 2, 1, 3})});
    const Value joined = reshape(transpose(mixed, {0, 2, 1, 3}), {1, -1, kWidth});
    return normalize(add(x, linear(joined, name + ".out_proj")), name + "_layer_norm");
  }

  Value feed_forward(const Value& x, const std::string& layer) {
    return normalize(add(x, linear(relu(linear(x, layer + "fc1")), layer + "fc2")), layer + "final_layer_norm");
  }

  Value encoder(Value cells, const Value& places) {
    for (int i = 0; i < kLayers; ++i) {
      const std::string layer = std::format("model.encoder.layers.{}.", i);
      cells = feed_forward(attend(cells, places, cells, places, layer + "self_attn"), layer);
    }
    return cells;
  }

  Value decoder(const Value& cells, const Value& places) {
    const Value queries = weight("model.query_position_embeddings.weight");
    Value objects = graph_.floats({1, kQueries, kWidth}, std::vector<float>(kQueries * kWidth));
    for (int i = 0; i < kLayers; ++i) {
      const std::string layer = std::format("model.decoder.layers.{}.", i);
      objects = attend(objects, queries, objects, queries, layer + "self_attn");
      objects = feed_forward(attend(objects, queries, cells, places, layer + "encoder_attn"), layer);
    }
    return normalize(objects, "model.decoder.layernorm");
  }

  Safetensors weights_;
  GraphBuilder graph_;
};

}  // namespace

std::string export_detr_resnet50(std::string_view safetensors) { return DetrExport(safetensors).run(); }

}  // namespace saccade::models
