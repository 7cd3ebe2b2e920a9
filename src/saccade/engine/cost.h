#pragma once

#include <chrono>
#include <string>

#include "saccade/base/time.h"

namespace saccade::engine {

struct StepCost {
  std::string name;
  Seconds busy{};
};

/// Adds its own lifetime to a cost.
class Stopwatch {
 public:
  explicit Stopwatch(StepCost& cost);
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch();

 private:
  StepCost& cost_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace saccade::engine
