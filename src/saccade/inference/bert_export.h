#pragma once

#include <string>
#include <string_view>

namespace saccade::inference {

/// Builds BERT (Devlin et al., 2019) with a classifier of tokens as an ONNX model, from weights as Hugging Face names
/// them. It reads several texts in one run: it takes tokens and their positions, each [1, N], and a mask [1, 1, N, N]
/// that is added to the attention's logits. It gives logits, [1, N, classes].
std::string export_bert_tagger(std::string_view safetensors);

}  // namespace saccade::inference
