#pragma once

#include <string_view>

namespace saccade::inference {

/// The bytes of saccade-nano.onnx, which tools/train_detector.sh makes.
std::string_view built_in_detector();

}  // namespace saccade::inference
