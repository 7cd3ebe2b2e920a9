#include "saccade/inference/whisper_export.h"

#include <cmath>
#include <format>

#include "saccade/inference/layer_builder.h"
#include "saccade/inference/log_mel.h"

namespace saccade::inference {
namespace {

class WhisperExport : private LayerBuilder {
 public:
  using LayerBuilder::LayerBuilder;

  std::string encoder() {
    Value x = convolve(input("spectrogram", {1, kMelBands, 0}), "model.encoder.conv1", 1);
    x = transpose(convolve(x, "model.encoder.conv2", 2), {0, 2, 1});
    x = add(x, node("Gather", {weight("model.encoder.embed_positions.weight"), integer_input("positions", {1, 0})}));
    for (const std::string& layer : layers_of("encoder")) {
      const Value normal = normalize(x, layer + "self_attn_layer_norm");
      const Value keys = linear(normal, layer + "self_attn.k_proj");
      x = feed_forward(attend(x, normal, keys, linear(normal, layer + "self_attn.v_proj"), layer), layer);
    }
    x = normalize(x, "model.encoder.layer_norm");
    for (const std::string& layer : layers_of("decoder")) {
      transpose(by_heads(linear(x, layer + "encoder_attn.k_proj")), {0, 2, 3, 1});
      output(layer + "sound_keys", sound_keys_shape_);
      transpose(by_heads(linear(x, layer + "encoder_attn.v_proj")), {0, 2, 1, 3});
      output(layer + "sound_values", sound_values_shape_);
    }
    return serialize();
  }

  std::string decoder() {
    store_matrices_as_bytes();  // for one token at a time, reading the weights is most of the work
    const std::string tokens = "model.decoder.embed_tokens";
    const Value token = look_up(integer_input("token", {1, 1}), tokens);
    Value x =
        add(token, node("Gather", {weight("model.decoder.embed_positions.weight"), integer_input("position", {1, 1})}));
    for (const std::string& layer : layers_of("decoder")) {
      input(layer + "sound_keys", sound_keys_shape_);
      input(layer + "sound_values", sound_values_shape_);
    }
    for (const std::string& layer : layers_of("decoder")) {
      const Value normal = normalize(x, layer + "self_attn_layer_norm");
      const Value keys = remember(normal, layer + "self_attn.k_proj");
      x = attend(x, normal, keys, remember(normal, layer + "self_attn.v_proj"), layer);
      x = feed_forward(listen(x, layer), layer);
    }
    linear(normalize(x, "model.decoder.layer_norm"), tokens);
    output("logits", {1, 1, 0});
    return serialize();
  }

 private:
  static constexpr int64_t kHeadWidth = 64;

  [[nodiscard]] std::vector<std::string> layers_of(std::string_view part) const {
    std::vector<std::string> layers;
    const auto next = [&] { return std::format("model.{}.layers.{}.", part, layers.size()); };
    while (has(next() + "fc1.weight")) layers.push_back(next());
    return layers;
  }

  Value by_heads(const Value& x) { return reshape(x, {1, -1, heads_, kHeadWidth}); }

  Value convolve(const Value& x, const std::string& name, int64_t stride) {
    return gelu(node("Conv", {x, weight(name + ".weight"), weight(name + ".bias")},
                     {{"strides", Shape{stride}}, {"pads", Shape(2, 1)}}));
  }

  Value attend(const Value& x, const Value& normal, const Value& keys, const Value& values, const std::string& layer) {
    const Value mixed = attention(linear(normal, layer + "self_attn.q_proj"), keys, values, width_, heads_);
    return add(x, linear(mixed, layer + "self_attn.out_proj"));
  }

  /// Makes this token's projection an output, and joins it to those of the tokens before.
  Value remember(const Value& normal, const std::string& projection) {
    linear(normal, projection);
    output(projection + ".new", {1, 1, width_});
    return node("Concat", {input(projection + ".past", {1, 0, width_}), projection + ".new"}, {{"axis", 1}});
  }

  Value listen(const Value& x, const std::string& layer) {
    const Value query = linear(normalize(x, layer + "encoder_attn_layer_norm"), layer + "encoder_attn.q_proj");
    const Value scaled = reshape(multiply(query, scalar(1 / std::sqrt(1.0F * kHeadWidth))), {1, heads_, 1, kHeadWidth});
    const Value shares = node("Softmax", {node("MatMul", {scaled, layer + "sound_keys"})});
    const Value mixed = reshape(node("MatMul", {shares, layer + "sound_values"}), {1, 1, width_});
    return add(x, linear(mixed, layer + "encoder_attn.out_proj"));
  }

  Value feed_forward(const Value& x, const std::string& layer) {
    return add(x, linear(gelu(linear(normalize(x, layer + "final_layer_norm"), layer + "fc1")), layer + "fc2"));
  }

  int64_t width_ = std::ssize(tensor("model.encoder.layer_norm.weight").values);
  int64_t heads_ = width_ / kHeadWidth;
  Shape sound_keys_shape_{1, heads_, kHeadWidth, 0};
  Shape sound_values_shape_{1, heads_, 0, kHeadWidth};
};

}  // namespace

std::string export_whisper_encoder(std::string_view safetensors) { return WhisperExport(safetensors).encoder(); }
std::string export_whisper_decoder(std::string_view safetensors) { return WhisperExport(safetensors).decoder(); }

}  // namespace saccade::inference
