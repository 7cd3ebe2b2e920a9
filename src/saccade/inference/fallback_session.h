#pragma once

#include <functional>

#include "saccade/inference/runtime.h"

namespace saccade::inference {

/// Gives nothing, or throws, if its runtime cannot take the model.
using SessionOpener = std::function<std::unique_ptr<Session>(const std::string& onnx)>;

/// Opens the model on the first runtime that takes it, and moves on to the next if a run fails. When none is left, it
/// throws what the last one threw. A model of over 64 MB stays with the first runtime that has run it once.
std::unique_ptr<Session> open_with_fallback(const std::string& onnx, std::vector<SessionOpener> openers);

}  // namespace saccade::inference
