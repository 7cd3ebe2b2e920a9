#include "saccade/counting/events/volume.h"

#include <algorithm>
#include <cmath>

namespace saccade::events {
namespace {

double median(std::vector<double>& values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::optional<double> unusual_volume(double count, std::vector<double> history) {
  if (history.size() < 3) return std::nullopt;
  const double usual = median(history);
  for (double& earlier : history) earlier = std::abs(earlier - usual);
  constexpr double kDeviationOverMedianError = 1.48;
  const double spread = std::max(kDeviationOverMedianError * median(history), std::sqrt(usual) + 1);
  return std::abs(count - usual) > std::max(4 * spread, usual / 2) ? std::optional(usual) : std::nullopt;
}

}  // namespace saccade::events
