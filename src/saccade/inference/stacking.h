#pragma once

#include <optional>
#include <string>

#include "saccade/inference/tensor.h"

// Running several inputs of one shape as one batch.
namespace saccade::inference {

/// A model that was exported for one picture, rewritten for any number. That is a guess, to be checked on real input.
std::string with_open_batch(const std::string& onnx);

/// Along their first axis.
Tensor stacked(std::span<const Tensor* const> inputs);

/// The outputs for each of `count` inputs. Nothing unless each output's first axis is that long.
std::optional<std::vector<std::vector<Tensor>>> unstacked(std::span<const TensorView> outputs, size_t count);

}  // namespace saccade::inference
