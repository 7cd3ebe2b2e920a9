#pragma once

#include "saccade/adapt/policy.h"
#include "saccade/training/evaluation.h"
#include "saccade/training/truth.h"

namespace saccade::training {

struct Source {
  Recording recording;
  std::vector<UserLine> lines;
  bool held_out = false;  ///< If none is, the last third of each is.
};

struct TrainOptions {
  adapt::Task task = adapt::Task::kCount;
  adapt::Grid grid;
  double accuracy = adapt::default_accuracy(task);  ///< The target that the closed loop is run and tested with.
  int synthetic_scenes = 6;
  int episodes = 24;  ///< For each scene, and for each further minute of it.
  bool ablate = false;
  int threads = 1;
  Progress progress = [](std::string_view, double) {};
};

struct TrainResult {
  adapt::Predictor predictor;
  size_t episodes = 0;
  size_t samples = 0;
  std::vector<std::string> tested_on;
  Seconds tested_for{};
  std::vector<Standing> methods;
  std::vector<Standing> ablations;
  std::vector<std::string> warnings;
};

/// Throws if there is nothing to learn from or to test on.
TrainResult train(std::span<const Source> sources, const TrainOptions& options);

}  // namespace saccade::training
