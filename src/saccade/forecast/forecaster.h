#pragma once

#include <map>
#include <span>
#include <string>

#include "saccade/base/time.h"
#include "saccade/forecast/cost_model.h"
#include "saccade/forecast/switch_table.h"

namespace saccade::forecast {

/// What is known of the costs of one graph's steps and of the habits of its switches, by name. It learns as it is used.
struct Forecaster {
  struct StepModel {
    CostModel cost;           ///< In seconds on one thread, at a pace of 1.
    Ewma sharing{0.05, 0.1};  ///< The share of that which is added when it is spread over threads.
  };
  struct Run {
    StepModel* step = nullptr;
    double size = 0;
    bool shared = false;
    Seconds took{};  ///< On all threads.
  };

  [[nodiscard]] Seconds expected(const StepModel& step, double size, bool shared) const;
  /// The steps of one item.
  void observe(std::span<const Run> runs);
  /// Ends offline training: fits every step to what it has seen.
  void train();

  std::map<std::string, StepModel> steps;
  std::map<std::string, SwitchTable> switches;
  /// The logarithm of how much slower than its models the machine is now. This carries them to another machine, and
  /// keeps a step that seldom runs up to date.
  Ewma pace{0.1};
};

}  // namespace saccade::forecast
