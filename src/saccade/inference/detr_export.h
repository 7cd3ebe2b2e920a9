#pragma once

#include <string>
#include <string_view>

namespace saccade::inference {

/// Builds DETR (Carion et al., 2020) with a ResNet-50 backbone as an ONNX model for any input size, from weights
/// as Hugging Face names them. Doing it here spares users Python and PyTorch.
std::string export_detr_resnet50(std::string_view safetensors);

}  // namespace saccade::inference
