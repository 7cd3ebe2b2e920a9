#pragma once

#include "saccade/library/pipeline/runner.h"

namespace saccade::pipeline {

/// Measures how two steps' models get on when they run at the same time, each on a little of a sample.
class SharingTrial {
 public:
  SharingTrial(Runner& runner, const Plan& plan, std::span<const Item> sample)
      : runner_(runner), plan_(plan), sample_(sample) {}

  /// What they get done side by side, over what they do by turns: 2 if neither slows the other, and 0 if one then
  /// fails. Nothing if the sample gives one of them no work, or there is only one worker.
  std::optional<double> gain(size_t first, size_t second);

 private:
  struct Workload {
    std::function<void()> run;
    Seconds alone{};
  };
  const std::optional<Workload>& workload(size_t step);
  std::optional<operators::Input> input_for(size_t step);

  Runner& runner_;
  const Plan& plan_;
  std::span<const Item> sample_;
  std::map<size_t, std::optional<Workload>> workloads_;
  std::shared_ptr<const operators::Value> frame_;
};

}  // namespace saccade::pipeline
