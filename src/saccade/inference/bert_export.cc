#include "saccade/inference/bert_export.h"

#include <format>

#include "saccade/inference/layer_builder.h"

namespace saccade::inference {

std::string export_bert_tagger(std::string_view safetensors) {
  using Value = LayerBuilder::Value;
  constexpr int64_t kHeadWidth = 64;
  constexpr float kEpsilon = 1e-12F;
  LayerBuilder layers(safetensors);
  layers.store_matrices_as_bytes();  // most texts are so short that loading and reading the weights is the work
  const Value tokens = layers.integer_input("tokens", {1, 0});
  const Value positions = layers.integer_input("positions", {1, 0});
  const Value mask = layers.input("mask", {1, 1, 0, 0});

  const Safetensors::Tensor segments = layers.tensor("bert.embeddings.token_type_embeddings.weight");
  const int64_t width = segments.shape.back();
  Value x = layers.look_up(tokens, "bert.embeddings.word_embeddings");
  x = layers.add(x, layers.node("Gather", {layers.weight("bert.embeddings.position_embeddings.weight"), positions}));
  x = layers.add(x, layers.floats({width}, std::span(segments.values).first(width)));
  x = layers.normalize(x, "bert.embeddings.LayerNorm", kEpsilon);

  const auto update = [&](const Value& change, const std::string& name) {
    x = layers.normalize(layers.add(x, layers.linear(change, name + ".dense")), name + ".LayerNorm", kEpsilon);
  };
  for (int i = 0; layers.has(std::format("bert.encoder.layer.{}.output.dense.weight", i)); ++i) {
    const std::string layer = std::format("bert.encoder.layer.{}.", i);
    const Value queries = layers.linear(x, layer + "attention.self.query");
    const Value keys = layers.linear(x, layer + "attention.self.key");
    const Value values = layers.linear(x, layer + "attention.self.value");
    update(layers.attention(queries, keys, values, width, width / kHeadWidth, mask), layer + "attention.output");
    update(layers.gelu(layers.linear(x, layer + "intermediate.dense")), layer + "output");
  }
  layers.linear(x, "classifier");
  layers.output("logits", {1, 0, 0});
  return layers.serialize();
}

}  // namespace saccade::inference
