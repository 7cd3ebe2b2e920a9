#include "saccade/inference/softmax.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace saccade::inference {

float log_sum_exp(std::span<const float> logits) {
  constexpr float kNegligible = 20;  // below the highest, as nearly all of a vocabulary is
  const float highest = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) {
    if (logit > highest - kNegligible) sum += std::exp(logit - highest);
  }
  return highest + static_cast<float>(std::log(std::max(sum, 1.0)));
}

std::vector<float> softmax(std::span<const float> logits) {
  const float total = log_sum_exp(logits);
  std::vector<float> shares(logits.size());
  std::ranges::transform(logits, shares.begin(), [&](float logit) { return std::exp(logit - total); });
  return shares;
}

std::vector<float> as_distribution(std::span<const float> scores) {
  constexpr double kRounding = 0.01;  // of a sum of bf16
  const double sum = std::accumulate(scores.begin(), scores.end(), 0.0);
  if (std::ranges::min(scores) >= 0 && std::abs(sum - 1) < kRounding) return {scores.begin(), scores.end()};
  return softmax(scores);
}

}  // namespace saccade::inference
