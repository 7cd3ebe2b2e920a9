#include "saccade/inference/scene_network.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/inference/layer_builder.h"
#include "saccade/inference/resnet_export.h"

namespace saccade::inference {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SceneHead, output, exit, weights, scales, biases)

namespace {

void add_scene_head(LayerBuilder& layers, const std::string& features, const SceneHead& head) {
  std::vector<float> weights;
  for (size_t row = 0; row < head.weights.size(); ++row) {
    for (const int8_t weight : head.weights[row]) weights.push_back(weight * head.scales[row]);
  }
  const int64_t classes = std::ssize(head.weights);
  const std::string matrix = layers.floats({classes, std::ssize(head.weights.front())}, weights);
  layers.node("Gemm", {features, matrix, layers.floats({classes}, head.biases)}, {{"transB", int64_t{1}}});
  layers.output(head.output, {1, classes});
}

}  // namespace

std::string export_scene_network(std::string_view safetensors, const SceneVariant& variant,
                                 const std::vector<SceneHead>& heads) {
  LayerBuilder layers(safetensors);
  std::vector<std::string> stages;
  add_resnet(layers, layers.input("picture", {1, 3, kSceneSize.height, kSceneSize.width}), {.blocks = variant.blocks},
             &stages);
  for (size_t exit = 0; exit < kSceneExits; ++exit) {
    const std::string& map = stages[stages.size() - kSceneExits + exit];
    const std::vector pooled{layers.node("GlobalAveragePool", {map}), layers.node("GlobalMaxPool", {map})};
    const std::string features = layers.node("Flatten", {layers.node("Concat", pooled, {{"axis", int64_t{1}}})});
    if (heads.empty()) layers.output(std::format("features_{}", exit + 1), {1, 0});
    for (const SceneHead& head : heads) {
      if (head.exit == exit) add_scene_head(layers, features, head);
    }
  }
  return layers.serialize();
}

std::string export_scene_network(std::string_view safetensors, const std::string& name) {
  const char* const shipped =
#include "scene_heads.jsonl.inc"
      ;
  const auto* const variant = std::ranges::find(kSceneVariants, name, &SceneVariant::name);
  for (const std::string_view line : split(trim(shipped), "\n")) {
    const nlohmann::json json = nlohmann::json::parse(line);
    if (json.at("name") == name) return export_scene_network(safetensors, *variant, json.at("heads"));
  }
  throw Error("no heads ship for {}", name);
}

std::string scene_heads_line(const SceneVariant& variant, const std::vector<SceneHead>& heads) {
  return nlohmann::json{{"name", variant.name}, {"heads", heads}}.dump() + "\n";
}

}  // namespace saccade::inference
