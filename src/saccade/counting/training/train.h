#pragma once

#include "saccade/counting/sampling/policy.h"
#include "saccade/counting/training/evaluation.h"
#include "saccade/counting/training/truth.h"

namespace saccade::training {

struct Source {
  Recording recording;
  std::vector<UserLine> lines;
  bool held_out = false;  ///< If none is, the last third of each is.
};

struct TrainOptions {
  sampling::Task task = sampling::Task::kCount;
  sampling::Grid grid;
  double accuracy = sampling::default_accuracy(task);  ///< The target that the closed loop is run and tested with.
  int synthetic_scenes = 6;
  int episodes = 24;  ///< For each scene, and for each further minute of it.
  bool ablate = false;
};

struct TrainResult {
  sampling::Predictor predictor;
  size_t episodes = 0;
  size_t samples = 0;
  std::vector<std::string> tested_on;
  Seconds tested_for{};
  std::vector<MethodScore> methods;
  std::vector<MethodScore> ablations;
  std::vector<std::string> warnings;
};

/// Throws if there is nothing to learn from or to test on.
TrainResult train(std::span<const Source> sources, const TrainOptions& options, const Context& context = {});

}  // namespace saccade::training
