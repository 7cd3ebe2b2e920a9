#include "saccade/inference/resnet_export.h"

#include <format>

#include "saccade/inference/layer_builder.h"

namespace saccade::inference {

std::string add_resnet(LayerBuilder& layers, const std::string& picture, const ResNet& resnet,
                       std::vector<std::string>* stages) {
  using Value = LayerBuilder::Value;
  const auto convolve = [&](const Value& x, const std::string& filter, const std::string& norm, int64_t stride) {
    const Safetensors::Tensor kernel = layers.tensor(resnet.prefix + filter + ".weight");
    std::vector inputs{layers.node("Conv", {x, layers.floats(kernel.shape, kernel.values)},
                                   {{"strides", Shape(2, stride)}, {"pads", Shape(4, kernel.shape.back() / 2)}})};
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) {
      inputs.push_back(layers.weight(resnet.prefix + norm + part));
    }
    return layers.node("BatchNormalization", inputs);
  };

  Value x = layers.node("MaxPool", {layers.relu(convolve(picture, "conv1", "bn1", 2))},
                        {{"kernel_shape", Shape(2, 3)}, {"strides", Shape(2, 2)}, {"pads", Shape(4, 1)}});
  for (size_t stage = 0; stage < resnet.blocks.size(); ++stage) {
    for (int block = 0; block < resnet.blocks[stage]; ++block) {
      const std::string name = std::format("layer{}.{}.", stage + 1, block);
      const int64_t stride = stage > 0 && block == 0 ? 2 : 1;
      Value branch = layers.relu(convolve(x, name + "conv1", name + "bn1", resnet.bottleneck ? 1 : stride));
      branch = convolve(branch, name + "conv2", name + "bn2", resnet.bottleneck ? stride : 1);
      if (resnet.bottleneck) branch = convolve(layers.relu(branch), name + "conv3", name + "bn3", 1);
      if (block == 0 && (stage > 0 || resnet.bottleneck)) {
        x = convolve(x, name + "downsample.0", name + "downsample.1", stride);
      }
      x = layers.relu(layers.add(branch, x));
    }
    if (stages != nullptr) stages->push_back(x);
  }
  return x;
}

std::string export_resnet18(std::string_view safetensors) {
  LayerBuilder layers(safetensors);
  const std::string features = add_resnet(layers, layers.input("pixel_values", {1, 3, 0, 0}), {.blocks = {2, 2, 2, 2}});
  layers.linear(layers.node("Flatten", {layers.node("GlobalAveragePool", {features})}), "fc");
  layers.output("logits", {1, 0});
  return layers.serialize();
}

}  // namespace saccade::inference
