#pragma once

#include <string>
#include <vector>

#include "saccade/base/context.h"
#include "saccade/inference/detector.h"

namespace saccade::fleet {

/// The scene networks' tasks, without exits.
std::vector<inference::Task> scene_tasks();

/// A picture as a fleet's camera would send it.
struct SceneSample {
  std::string jpeg, coarse_jpeg;
  std::vector<int> labels;  ///< For each task.
  size_t file = 0;
};

/// Whole frames and crops of them, from up to ten minutes of a video or from a picture. They are labelled by what the
/// detector finds in the whole frame, at twice their size. Gives up on a stop.
std::vector<SceneSample> scene_samples(const std::string& file, size_t number, inference::Detector& detector,
                                       const Context& context);

}  // namespace saccade::fleet
