#include "saccade/enhance/graph/layout.h"

#include <algorithm>

namespace saccade::graph {

std::vector<std::vector<size_t>> Layout::waves() const {
  const auto uses = [&](const StepSpec& step, ptrdiff_t port) {
    return std::ranges::count(step.reads, port) + std::ranges::count(step.writes, port) > 0 ||
           (step.when && switches[*step.when].port == port);
  };
  const auto bears_on = [&](const StepSpec& step, const StepSpec& other) {
    return (step.reads.empty() && step.writes.empty()) ||
           std::ranges::any_of(step.writes, [&](ptrdiff_t port) { return uses(other, port); });
  };
  std::vector<std::vector<size_t>> all;
  std::vector<size_t> depths(steps.size());
  for (size_t step = 0; step < steps.size(); ++step) {
    for (size_t earlier = 0; earlier < step; ++earlier) {
      if (bears_on(steps[earlier], steps[step]) || bears_on(steps[step], steps[earlier]))
        depths[step] = std::max(depths[step], depths[earlier] + 1);
    }
    all.resize(std::max(all.size(), depths[step] + 1));
    all[depths[step]].push_back(step);
  }
  return all;
}

}  // namespace saccade::graph
