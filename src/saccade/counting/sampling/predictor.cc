#include "saccade/counting/sampling/predictor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace saccade::sampling {
namespace {

std::vector<double> apply(const Layer& layer, const auto& inputs) {
  std::vector<double> outputs;
  outputs.reserve(layer.size());
  for (const std::vector<float>& row : layer) {
    outputs.push_back(std::inner_product(inputs.begin(), inputs.end(), row.begin(), double{row.back()}));
  }
  return outputs;
}

}  // namespace

std::vector<double> Predictor::predict(const Features& features) const {
  std::vector<double> shared = sampling::apply(hidden, features);
  for (double& value : shared) value = std::max(value, 0.0);
  const std::vector<double> logits = sampling::apply(heads, shared);
  std::vector<double> accuracies(grid.size());
  for (size_t head = 0; head < accuracies.size(); ++head) {
    const auto ranges = std::span(logits).subspan(head * kRanges, kRanges);
    const double top = std::ranges::max(ranges);
    double total = 0;
    for (size_t range = 0; range < kRanges; ++range) {
      const double odds = std::exp(ranges[range] - top);
      total += odds;
      accuracies[head] += odds * range_means[range];
    }
    accuracies[head] /= total;
  }
  return accuracies;
}

}  // namespace saccade::sampling
