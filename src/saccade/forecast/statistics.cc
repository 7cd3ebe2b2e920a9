#include "saccade/forecast/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace saccade::forecast {

double mean(std::span<const double> values) { return std::reduce(values.begin(), values.end()) / values.size(); }

double deviation(std::span<const double> values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / values.size());
}

double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + std::min<size_t>(share * values.size(), values.size() - 1);
  std::ranges::nth_element(values, at);
  return *at;
}

Autocorrelation::Autocorrelation(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  for (const double value : values) {
    const auto equal = std::ranges::equal_range(sorted, value);
    ranks_.push_back((equal.begin() - sorted.begin()) - (sorted.end() - equal.end()));
  }
}

double Autocorrelation::at(size_t lag) const {
  const auto product = [&](size_t apart) {
    return std::transform_reduce(ranks_.begin() + std::min(apart, ranks_.size()), ranks_.end(), ranks_.begin(), 0.0);
  };
  const double variance = product(0);
  return variance > 0 ? product(lag) / variance : 0;
}

}  // namespace saccade::forecast
