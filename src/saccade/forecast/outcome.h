#pragma once

#include "saccade/base/time.h"

namespace saccade::forecast {

/// A cost as it was forecast, and as it turned out.
struct Outcome {
  Seconds forecast{};
  Seconds actual{};

  Outcome& operator+=(const Outcome& other) { return *this = {forecast + other.forecast, actual + other.actual}; }
};

}  // namespace saccade::forecast
