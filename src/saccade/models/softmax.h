#pragma once

#include <span>
#include <vector>

namespace saccade::models {

/// The logarithm of the softmax's denominator. There must be at least one logit.
float log_sum_exp(std::span<const float> logits);

std::vector<float> softmax(std::span<const float> logits);

}  // namespace saccade::models
