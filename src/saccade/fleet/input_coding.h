#pragma once

#include <string>

#include "saccade/base/geometry.h"
#include "saccade/inference/tensor.h"

namespace saccade::fleet {

/// The built-in detector's input as one JPEG: its colours, and under them its fourth plane in grey. A `coarse` one
/// has half the bytes.
std::string encode_input(const inference::Tensor& input, bool coarse);
/// Throws Error if it is damaged, or of another size.
inference::Tensor decode_input(std::string_view jpeg, Size size);

}  // namespace saccade::fleet
