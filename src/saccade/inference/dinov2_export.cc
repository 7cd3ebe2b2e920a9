#include "saccade/inference/dinov2_export.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "saccade/base/error.h"
#include "saccade/inference/layer_builder.h"

namespace saccade::inference {
namespace {

struct CubicTap {
  int index;
  double weight;
};

/// As PyTorch's bicubic interpolation, which the model was trained with: Keys' kernel at -0.75, without smoothing.
std::array<CubicTap, 4> cubic_taps(int index, int count, int source_count) {
  constexpr double kSlope = -0.75;
  const double place = (index + 0.5) * source_count / count - 0.5;
  std::array<CubicTap, 4> taps{};
  int source = static_cast<int>(std::floor(place)) - 1;
  for (CubicTap& tap : taps) {
    const double d = std::abs(place - source);
    tap = {std::clamp(source++, 0, source_count - 1),
           d <= 1 ? ((kSlope + 2) * d - (kSlope + 3)) * d * d + 1 : kSlope * (((d - 5) * d + 8) * d - 4)};
  }
  return taps;
}

class Dinov2Export : private LayerBuilder {
 public:
  using LayerBuilder::LayerBuilder;

  std::string run(Size size) {
    if (size.shorter() < kPatch || size.width % kPatch != 0 || size.height % kPatch != 0) {
      throw Error("DINOv2 needs sides that are multiples of {}, not {}x{}", kPatch, size.width, size.height);
    }
    Value tokens = embed(size);
    for (int i = 0; i < kBlockCount; ++i) {
      const std::string block = std::format("encoder.layer.{}.", i);
      tokens = feed_forward(attend(tokens, block, i == kBlockCount - 1), block);
    }
    reshape(normalize(tokens, "layernorm", kEpsilon), {1, kTokenWidth});
    output("embedding", {1, kTokenWidth});
    return serialize();
  }

 private:
  static constexpr int kPatch = 14;
  static constexpr int kTrainedGrid = 37;
  static constexpr int kBlockCount = 12;
  static constexpr int64_t kTokenWidth = 384;
  static constexpr int64_t kHeadCount = 6;
  static constexpr float kEpsilon = 1e-6F;

  Value embed(Size size) {
    const std::string projection = "embeddings.patch_embeddings.projection";
    const Value picture = input("pixel_values", {1, 3, size.height, size.width});
    const Value patches = node("Conv", {picture, weight(projection + ".weight"), weight(projection + ".bias")},
                               {{"strides", Shape(2, kPatch)}});
    const Value rows = transpose(reshape(patches, {1, kTokenWidth, -1}), {0, 2, 1});
    const Value tokens = node("Concat", {weight("embeddings.cls_token"), rows}, {{"axis", 1}});
    return add(tokens, place_codes({size.width / kPatch, size.height / kPatch}));
  }

  /// The class token's code, then the patches' codes resampled to this grid.
  Value place_codes(Size grid) {
    const std::vector<float> trained = tensor("embeddings.position_embeddings").values;
    if (std::ssize(trained) != (1 + kTrainedGrid * kTrainedGrid) * kTokenWidth) {
      throw Error("these are not the weights of DINOv2-small");
    }
    std::vector<float> codes(trained.begin(), trained.begin() + kTokenWidth);
    codes.resize((1 + grid.area()) * kTokenWidth);
    for (int cell = 0; cell < grid.width * grid.height; ++cell) {
      float* code = &codes[(1 + cell) * kTokenWidth];
      for (const CubicTap& row : cubic_taps(cell / grid.width, grid.height, kTrainedGrid)) {
        for (const CubicTap& column : cubic_taps(cell % grid.width, grid.width, kTrainedGrid)) {
          const float* source = &trained[(1 + row.index * kTrainedGrid + column.index) * kTokenWidth];
          for (int i = 0; i < kTokenWidth; ++i) code[i] += row.weight * column.weight * source[i];
        }
      }
    }
    return floats({1, std::ssize(codes) / kTokenWidth, kTokenWidth}, codes);
  }

  /// Only the class token is read after the last block, so there the patches need no update.
  Value attend(const Value& tokens, const std::string& block, bool class_token_only) {
    const auto updated = [&](const Value& x) {
      return class_token_only ? node("Slice", {x, integers({0}), integers({1}), integers({1})}) : x;
    };
    const Value normal = normalize(tokens, block + "norm1", kEpsilon);
    const Value queries = linear(updated(normal), block + "attention.attention.query");
    const Value keys = linear(normal, block + "attention.attention.key");
    const Value values = linear(normal, block + "attention.attention.value");
    const Value change =
        linear(attention(queries, keys, values, kTokenWidth, kHeadCount), block + "attention.output.dense");
    return add_scaled(updated(tokens), change, block + "layer_scale1");
  }

  Value feed_forward(const Value& tokens, const std::string& block) {
    const Value hidden = gelu(linear(normalize(tokens, block + "norm2", kEpsilon), block + "mlp.fc1"));
    return add_scaled(tokens, linear(hidden, block + "mlp.fc2"), block + "layer_scale2");
  }

  Value add_scaled(const Value& tokens, const Value& change, const std::string& scale) {
    return add(tokens, multiply(change, weight(scale + ".lambda1")));
  }
};

}  // namespace

std::string export_dinov2_small(std::string_view safetensors, Size input) {
  return Dinov2Export(safetensors).run(input);
}

}  // namespace saccade::inference
