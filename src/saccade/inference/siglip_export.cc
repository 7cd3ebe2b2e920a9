#include "saccade/inference/siglip_export.h"

#include <cmath>
#include <format>

#include "saccade/inference/layer_builder.h"

namespace saccade::inference {
namespace {

class SiglipExport : private LayerBuilder {
 public:
  SiglipExport(std::string_view safetensors, std::string tower)
      : LayerBuilder(safetensors),
        tower_(std::move(tower)),
        places_(tensor(tower_ + "embeddings.position_embedding.weight").shape) {}

  std::string pictures() {
    const std::string projection = tower_ + "embeddings.patch_embedding";
    const int64_t patch = tensor(projection + ".weight").shape.back(),
                  side = patch * std::lround(std::sqrt(places_[0]));
    const Value patches =
        node("Conv",
             {input("pixel_values", {1, 3, side, side}), weight(projection + ".weight"), weight(projection + ".bias")},
             {{"strides", Shape(2, patch)}});
    const Value tokens = normalize(encode(transpose(reshape(patches, {1, width(), -1}), {0, 2, 1})),
                                   tower_ + "post_layernorm", kEpsilon);
    // One learnt query attends to all the patches.
    const std::string head = tower_ + "head.";
    const Value pooled =
        linear(attend(projected(weight(head + "probe"), 0), projected(tokens, 1), projected(tokens, 2)),
               head + "attention.out_proj");
    return finish(feed_forward(pooled, head + "layernorm", head));
  }

  std::string text() {
    store_matrices_as_bytes();  // it runs once for each search, so loading it is the work
    const Value tokens =
        encode(look_up(integer_input("tokens", {1, kSiglipTokens}), tower_ + "embeddings.token_embedding"));
    const Value last = node("Slice", {tokens, integers({kSiglipTokens - 1}), integers({kSiglipTokens}), integers({1})});
    return finish(linear(normalize(last, tower_ + "final_layer_norm", kEpsilon), tower_ + "head"));
  }

 private:
  static constexpr float kEpsilon = 1e-6F;
  static constexpr int64_t kHeadWidth = 64;

  [[nodiscard]] int64_t width() const { return places_[1]; }

  Value attend(const Value& queries, const Value& keys, const Value& values) {
    return attention(queries, keys, values, width(), width() / kHeadWidth);
  }

  /// The pooling head keeps its three projections in one matrix.
  Value projected(const Value& x, size_t third) {
    const auto part = [&](const char* name, const Shape& shape) {
      const std::vector<float> all = tensor(tower_ + "head.attention." + name).values;
      return floats(shape, std::span(all).subspan(third * all.size() / 3, all.size() / 3));
    };
    return add(node("MatMul", {x, transpose(part("in_proj_weight", {width(), width()}), {1, 0})}),
               part("in_proj_bias", {width()}));
  }

  /// It was trained with GELU's approximation by tanh, which is within 0.0005 of this.
  Value feed_forward(const Value& x, const std::string& norm, const std::string& block) {
    return add(x, linear(gelu(linear(normalize(x, norm, kEpsilon), block + "mlp.fc1")), block + "mlp.fc2"));
  }

  Value encode(Value x) {
    x = add(x, weight(tower_ + "embeddings.position_embedding.weight"));
    for (int i = 0; has(std::format("{}encoder.layers.{}.mlp.fc1.weight", tower_, i)); ++i) {
      const std::string block = std::format("{}encoder.layers.{}.", tower_, i), attention = block + "self_attn.";
      const Value normal = normalize(x, block + "layer_norm1", kEpsilon);
      const Value queries = linear(normal, attention + "q_proj"), keys = linear(normal, attention + "k_proj");
      const Value values = linear(normal, attention + "v_proj");
      x = feed_forward(add(x, linear(attend(queries, keys, values), attention + "out_proj")), block + "layer_norm2",
                       block);
    }
    return x;
  }

  std::string finish(const Value& x) {
    reshape(x, {1, width()});
    output("embedding", {1, width()});
    return serialize();
  }

  std::string tower_;
  Shape places_;  ///< Tokens, and their width.
};

}  // namespace

std::string export_siglip_pictures(std::string_view safetensors) {
  return SiglipExport(safetensors, "vision_model.").pictures();
}
std::string export_siglip_text(std::string_view safetensors) { return SiglipExport(safetensors, "text_model.").text(); }

}  // namespace saccade::inference
