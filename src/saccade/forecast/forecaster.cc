#include "saccade/forecast/forecaster.h"

#include <cmath>

namespace saccade::forecast {
namespace {

double sharing_factor(const Forecaster::StepModel& step, bool shared) { return shared ? 1 + step.sharing.value() : 1; }

}  // namespace

Seconds Forecaster::expected(const StepModel& step, double size, bool shared) const {
  return Seconds(std::exp(pace.value()) * step.cost.expected(size) * sharing_factor(step, shared));
}

void Forecaster::observe(std::span<const Run> runs) {
  Seconds foreseen{}, took{};
  for (const Run& run : runs) {
    if (!run.step->cost.ready()) continue;
    foreseen += expected(*run.step, run.size, run.shared);
    took += run.took;
  }
  if (foreseen > 0s && took > 0s) {
    const double most = pace.samples() < 4 ? HUGE_VAL : 0.3;
    pace.add(pace.value() + std::clamp(std::log(took / foreseen), -most, most));
  }
  for (const auto& [step, size, shared, own] : runs) {
    if (shared && step->cost.ready()) step->sharing.add(std::clamp(own / expected(*step, size, false) - 1, -0.3, 1.0));
    step->cost.observe({own.count() / std::exp(pace.value()) / sharing_factor(*step, shared), size});
  }
}

void Forecaster::train() {
  for (auto& [name, step] : steps) step.cost.refit();
}

}  // namespace saccade::forecast
