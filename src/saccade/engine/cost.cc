#include "saccade/engine/cost.h"

namespace saccade::engine {

Stopwatch::Stopwatch(StepCost& cost) : cost_(cost), start_(std::chrono::steady_clock::now()) {}

Stopwatch::~Stopwatch() { cost_.busy += std::chrono::steady_clock::now() - start_; }

}  // namespace saccade::engine
