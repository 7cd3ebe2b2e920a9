#pragma once

#include <memory>

#include "saccade/adapt/change_sensor.h"
#include "saccade/adapt/gaze.h"
#include "saccade/adapt/predictor.h"
#include "saccade/base/files.h"

namespace saccade::adapt {

inline double default_accuracy(Task task) { return task == Task::kCount ? 0.9 : 0.93; }

/// How a stream's configuration is chosen.
struct Policy {
  enum class Mode { kFixed, kPredict, kProfile };

  Mode mode = Mode::kFixed;
  Configuration fixed{240, 5};
  Predictor predictor;  ///< Unless fixed. Profiling uses only its frontier.
  Grid grid;            ///< What may be chosen: the predictor's, or a part of it.
  double accuracy = 0;

  /// Predicts, at the default accuracy. Without a file or a grid, the built-in predictor and all of its grid.
  static Policy standard(Task task, const Path& predictor_file = {}, const std::optional<Grid>& grid = {});
};

std::string_view mode_name(Policy::Mode mode);

/// The policy, detector and sensor must outlive the result.
std::unique_ptr<Gaze> make_gaze(const Policy& policy, Subject subject, models::Detector& detector,
                                ChangeSensor& sensor);

}  // namespace saccade::adapt
