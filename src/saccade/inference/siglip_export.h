#pragma once

#include <string>
#include <string_view>

namespace saccade::inference {

/// Beside the picture tower's model.onnx.
inline constexpr const char* kSiglipTextFile = "text.onnx";
/// A text is always padded to so many tokens.
inline constexpr int64_t kSiglipTokens = 64;

// The two towers of SigLIP (Zhai et al., 2023) as ONNX. Each gives an `embedding` of [1, N].
std::string export_siglip_pictures(std::string_view safetensors);
std::string export_siglip_text(std::string_view safetensors);

}  // namespace saccade::inference
