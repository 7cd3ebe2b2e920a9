#include "saccade/library/pipeline/plan.h"

namespace saccade::pipeline {

std::set<size_t> Plan::lineage(size_t step) const {
  std::set<size_t> all{step};
  for (size_t later = step + 1; later-- > 0;) {
    if (all.contains(later)) all.insert(steps[later].inputs.begin(), steps[later].inputs.end());
  }
  return all;
}

std::vector<std::vector<size_t>> Plan::users() const {
  std::vector<std::vector<size_t>> all(steps.size());
  for (size_t index = 0; index < features.size(); ++index) {
    std::set<size_t> needed = lineage(features[index].output);
    if (!features[index].classes.empty()) needed.merge(lineage(*gate));
    for (const size_t step : needed) all[step].push_back(index);
  }
  return all;
}

std::vector<bool> Plan::residents() const {
  std::vector<bool> all;
  for (const std::vector<size_t>& sharers : users())
    all.push_back(sharers.size() > 1 || steps[all.size()].kind->gives == operators::Type::kFrames);
  return all;
}

}  // namespace saccade::pipeline
