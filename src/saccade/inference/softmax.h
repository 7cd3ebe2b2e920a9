#pragma once

#include <span>
#include <vector>

namespace saccade::inference {

/// The logarithm of the softmax's denominator. There must be at least one logit.
float log_sum_exp(std::span<const float> logits);

std::vector<float> softmax(std::span<const float> logits);

/// The softmax of a model's scores, unless the model has taken that itself: then none is negative, and they sum to 1.
std::vector<float> as_distribution(std::span<const float> scores);

}  // namespace saccade::inference
