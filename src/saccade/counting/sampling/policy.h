#pragma once

#include <memory>

#include "saccade/base/files.h"
#include "saccade/counting/sampling/predictive_sampler.h"

namespace saccade::sampling {

inline double default_accuracy(Task task) { return task == Task::kCount ? 0.9 : 0.93; }

/// How a stream's configuration is chosen.
struct Policy {
  enum class Mode { kFixed, kPredict, kProfile, kSpeed };

  Mode mode = Mode::kFixed;
  Configuration fixed{240, 5};
  Predictor predictor;  ///< Unless fixed. Profiling uses only its frontier.
  Grid grid;            ///< What may be chosen: the predictor's, or a part of it.
  double accuracy = 0;
  bool own_grid = false;  ///< Its resolutions are the user's, so no finer steps are added.
  /// Gives a fixed configuration and profiling the savings that the others always have: the region, the motion gate and
  /// tiles.
  bool skip_unchanged = false;

  [[nodiscard]] bool gated() const { return mode == Mode::kPredict || mode == Mode::kSpeed || skip_unchanged; }

  // For training.
  bool crop_fixed = false;  ///< A fixed configuration sees only the region of the lines, as a predicted one does.
  Selector selector;        ///< Chooses in the predictor's place.

  /// Predicts, at the default accuracy. Without a file or a grid, the built-in predictor and all of its grid.
  static Policy standard(Task task, const Path& predictor_file = {}, const std::optional<Grid>& grid = {});
};

std::string_view mode_name(Policy::Mode mode);

/// The rate goes by the fastest object's speed alone, so any grid will do.
Policy speed_policy(Task task, const std::optional<Grid>& grid = {});

/// The policy, detector and sensor must outlive the result.
std::unique_ptr<FrameSampler> make_sampler(const Policy& policy, StreamSpec stream, const inference::Detector& detector,
                                           MotionSensor& sensor);

}  // namespace saccade::sampling
