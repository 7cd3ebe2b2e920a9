#include "saccade/inference/detr_export.h"

#include <cmath>
#include <format>
#include <numbers>

#include "saccade/inference/layer_builder.h"
#include "saccade/inference/resnet_export.h"

namespace saccade::inference {
namespace {

constexpr int64_t kWidth = 256;
constexpr int64_t kAttentionHeads = 8;
constexpr int64_t kQueries = 100;
constexpr int kLayers = 6;

class DetrExport : private LayerBuilder {
 public:
  using LayerBuilder::LayerBuilder;

  std::string run() {
    const Value features =
        node("Conv", {backbone(input("pixel_values", {1, 3, 0, 0})), weight("model.input_projection.weight"),
                      weight("model.input_projection.bias")});
    const Value places = place_codes(features);
    const Value objects = decoder(encoder(transpose(reshape(features, {1, kWidth, -1}), {0, 2, 1}), places), places);
    Value boxes = relu(linear(objects, "bbox_predictor.layers.0"));
    boxes = linear(relu(linear(boxes, "bbox_predictor.layers.1")), "bbox_predictor.layers.2");
    linear(objects, "class_labels_classifier");
    output("logits", {1, kQueries, 0});
    node("Sigmoid", {boxes});
    output("pred_boxes", {1, kQueries, 4});
    return serialize();
  }

 private:
  Value backbone(const Value& picture) {
    return add_resnet(*this, picture,
                      {.prefix = "model.backbone.conv_encoder.model.", .blocks = {3, 4, 6, 3}, .bottleneck = true});
  }

  /// Sines and cosines of each cell's row and column, scaled so that the last is at a full turn: [1, cells, width].
  Value place_codes(const Value& features) {
    std::vector<float> rates;
    std::vector<float> phases;
    for (int i = 0; i < kWidth / 2; ++i) {
      rates.push_back(static_cast<float>(2 * std::numbers::pi / std::pow(10000, (i - i % 2) / (kWidth / 2.0))));
      phases.push_back(i % 2 == 0 ? 0 : std::numbers::pi_v<float> / 2);
    }
    const Value ones = add(node("ConstantOfShape", {node("Shape", {features}, {{"start", 2}})}), scalar(1));
    std::vector<Value> codes;
    for (const int axis : {0, 1}) {
      const Value rank = node("CumSum", {ones, integer(axis)});
      const Value share = reshape(node("Div", {rank, node("ReduceMax", {rank})}), {1, -1, 1});
      const Value angle = add(multiply(share, floats({kWidth / 2}, rates)), floats({kWidth / 2}, phases));
      codes.push_back(node("Sin", {angle}));
    }
    return node("Concat", codes, {{"axis", 2}});
  }

  /// One attention step of `x`, with its skip connection and normalisation.
  Value attend(const Value& x, const Value& x_places, const Value& other, const Value& other_places,
               const std::string& name) {
    const Value queries = linear(add(x, x_places), name + ".q_proj");
    const Value keys = linear(add(other, other_places), name + ".k_proj");
    const Value joined = attention(queries, keys, linear(other, name + ".v_proj"), kWidth, kAttentionHeads);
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
    Value objects = floats({1, kQueries, kWidth}, std::vector<float>(kQueries * kWidth));
    for (int i = 0; i < kLayers; ++i) {
      const std::string layer = std::format("model.decoder.layers.{}.", i);
      objects = attend(objects, queries, objects, queries, layer + "self_attn");
      objects = feed_forward(attend(objects, queries, cells, places, layer + "encoder_attn"), layer);
    }
    return normalize(objects, "model.decoder.layernorm");
  }
};

}  // namespace

std::string export_detr_resnet50(std::string_view safetensors) { return DetrExport(safetensors).run(); }

}  // namespace saccade::inference
