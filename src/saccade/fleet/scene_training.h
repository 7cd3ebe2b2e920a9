#pragma once

#include <span>

#include "saccade/fleet/scene_samples.h"
#include "saccade/inference/scene_network.h"

namespace saccade::fleet {

struct SceneNetwork {
  std::vector<inference::SceneHead> heads;
  std::string onnx;
  /// An exit's accuracy is balanced: the mean over classes of the share that it gets right, on the held-out samples.
  std::vector<inference::Task> tasks;
};

/// Throws unless both sets show at least two classes of every task.
void check_scene_samples(std::span<const SceneSample> learn, std::span<const SceneSample> held_out);

/// Fits each head by linear discriminant analysis on the frozen backbone. How much it is shrunk is chosen by
/// cross-validation over the files of `learn`. Throws on a stop.
SceneNetwork train_scene_network(std::string_view resnet18, const inference::SceneVariant& variant,
                                 std::span<const SceneSample> learn, std::span<const SceneSample> held_out,
                                 const Context& context);

/// The lines of its manifest that follow the name.
std::string scene_manifest(const SceneNetwork& network);

}  // namespace saccade::fleet
