#include "saccade/library/pipeline/item.h"

namespace saccade::pipeline {

Item Item::of(const Plan& plan, std::vector<library::Location> copies) {
  return {std::move(copies), std::vector(plan.features.size(), true), std::vector<Outcome>(plan.steps.size())};
}

std::set<size_t> Item::missing(const Plan& plan, size_t step) const {
  std::set<size_t> steps{step};
  for (size_t later = step + 1; later-- > 0;) {
    if (outcomes[later].value) steps.erase(later);
    if (steps.contains(later)) steps.insert(plan.steps[later].inputs.begin(), plan.steps[later].inputs.end());
  }
  return steps;
}

FeatureResult Item::feature_result(const Plan& plan, size_t feature) const {
  const auto of_step = [&](size_t step) -> FeatureResult {
    if (outcomes[step].value) return {FeatureResult::kMade, outcomes[step].value};
    for (const size_t earlier : missing(plan, step)) {
      if (!outcomes[earlier].failure.empty()) return {FeatureResult::kFailed, nullptr, outcomes[earlier].failure};
    }
    return {};
  };
  const std::set<std::string>& classes = plan.features[feature].classes;
  if (!classes.empty()) {
    FeatureResult gate = of_step(*plan.gate);
    if (gate.state != FeatureResult::kMade) return gate;
    const auto is_wanted = [&](const Mention& tag) { return classes.contains(library::tag_of(tag.text)); };
    if (std::ranges::none_of(std::get<Mentions>(*gate.value), is_wanted)) return {FeatureResult::kSkipped};
  }
  return of_step(plan.features[feature].output);
}

std::set<size_t> Item::needs(const Plan& plan, const std::set<size_t>& unavailable, bool hopefully) const {
  std::set<size_t> all;
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (!wanted[index] || feature_result(plan, index).state != FeatureResult::kPending) continue;
    const Feature& feature = plan.features[index];
    std::set<size_t> steps = missing(plan, feature.output);
    if (!feature.classes.empty() && !outcomes[*plan.gate].value) {
      if (!hopefully) steps.erase(steps.upper_bound(*plan.gate), steps.end());
      steps.merge(missing(plan, *plan.gate));
    }
    if (std::ranges::none_of(unavailable, [&](size_t step) { return steps.contains(step); })) all.merge(steps);
  }
  return all;
}

Seconds Item::cost(const Plan& plan, size_t feature) const {
  Seconds total{};
  if (feature_result(plan, feature).state == FeatureResult::kSkipped) return total;
  for (const size_t step : plan.lineage(plan.features[feature].output)) total += outcomes[step].took.value_or(0s);
  return total;
}

}  // namespace saccade::pipeline
