#pragma once

#include <span>
#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::output {

struct Series {
  std::string name;
  std::vector<double> values;  ///< From 0 up. NaN leaves a gap.
};

/// An SVG element in which each value lasts for `step`, on an axis of time that ends at `duration`.
std::string step_chart(std::span<const Series> series, Seconds step, Seconds duration);

}  // namespace saccade::output
