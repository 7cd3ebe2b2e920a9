#pragma once

#include <string>
#include <string_view>

#include "saccade/base/geometry.h"

namespace saccade::inference {

/// Builds DINOv2's ViT-S/14 (Oquab et al., 2023) as an ONNX model, from weights as Hugging Face names them. Its output
/// is the class token, [1, 384]. The sides of `input` must be multiples of 14.
std::string export_dinov2_small(std::string_view safetensors, Size input);

}  // namespace saccade::inference
