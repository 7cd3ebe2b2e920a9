#pragma once

#include <array>
#include <string>
#include <vector>

#include "saccade/inference/manifest.h"

// The fleet's multi-task networks: ResNet-18 with some of its blocks left out, and for each task a linear head after
// each of its last three stages.
namespace saccade::inference {

struct SceneVariant {
  const char* name;
  std::array<int, 4> blocks;
};
inline constexpr std::array<SceneVariant, 5> kSceneVariants{{{"scene-10", {1, 1, 1, 1}},
                                                             {"scene-12", {2, 1, 1, 1}},
                                                             {"scene-14", {2, 2, 1, 1}},
                                                             {"scene-16", {2, 2, 2, 1}},
                                                             {"scene-18", {2, 2, 2, 2}}}};
inline constexpr size_t kSceneExits = 3;
inline constexpr Size kSceneSize{224, 224};

/// One task at one exit. Each class has a row of weights, which is stored as bytes and a scale.
struct SceneHead {
  std::string output;
  size_t exit = 0;
  std::vector<std::vector<int8_t>> weights;
  std::vector<float> scales, biases;
};

/// Its outputs are the heads' logits. Without heads, they are what each exit's heads would read: every channel's mean
/// and maximum.
std::string export_scene_network(std::string_view safetensors, const SceneVariant& variant,
                                 const std::vector<SceneHead>& heads);
/// With the heads that ship.
std::string export_scene_network(std::string_view safetensors, const std::string& name);

/// One line of scene_heads.jsonl.
std::string scene_heads_line(const SceneVariant& variant, const std::vector<SceneHead>& heads);

}  // namespace saccade::inference
