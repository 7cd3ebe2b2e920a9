#pragma once

#include <span>
#include <vector>

// Of at least one value.
namespace saccade::forecast {

double mean(std::span<const double> values);
double deviation(std::span<const double> values);
/// The value below which `share` of them lie.
double quantile(std::vector<double> values, double share);

/// Of the values' ranks, so that a stray slow run does not hide the pattern in the rest.
class Autocorrelation {
 public:
  explicit Autocorrelation(std::span<const double> values);
  [[nodiscard]] double at(size_t lag) const;

 private:
  std::vector<double> ranks_;  ///< Less their mean.
};

}  // namespace saccade::forecast
