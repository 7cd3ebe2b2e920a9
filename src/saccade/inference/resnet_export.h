#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace saccade::inference {

class LayerBuilder;

/// One of the ResNets (He et al., 2016), with weights as timm names them.
struct ResNet {
  std::string prefix;           ///< Of its weights' names.
  std::array<int, 4> blocks{};  ///< In each stage.
  bool bottleneck = false;      ///< A block has three convolutions, not two.
};

/// Adds the layers from a picture to the last stage's features, and gives those. Each stage's go to `stages`.
std::string add_resnet(LayerBuilder& layers, const std::string& picture, const ResNet& resnet,
                       std::vector<std::string>* stages = nullptr);

/// Builds ResNet-18 as an ONNX model for any input size. Its output is the classes' logits.
std::string export_resnet18(std::string_view safetensors);

}  // namespace saccade::inference
