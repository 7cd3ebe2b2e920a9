#pragma once

#include "saccade/inference/runtime.h"

namespace saccade::inference {

/// Runs a tiny convolution, and gives the session's runtime(). Throws if the runtime cannot be had or answers wrongly.
std::string try_runtime(RuntimeOptions::Kind kind);

}  // namespace saccade::inference
