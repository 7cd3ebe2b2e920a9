#pragma once

#include <string_view>

namespace saccade::inference {

/// The bytes of saccade-nano.onnx, which tools/train_detector.sh makes.
std::string_view built_in_detector();
/// Its early exit, and the encoder and decoder for its cut, likewise.
std::string_view built_in_cut();

}  // namespace saccade::inference
