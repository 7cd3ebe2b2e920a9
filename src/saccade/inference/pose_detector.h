#pragma once

#include "saccade/inference/detector.h"

namespace saccade::inference {

inline constexpr const char* kDefaultPoseModel = "movenet-lightning";

/// Gives each detection of `people` a pose, from a model that reads one person at a time. The person is cut from
/// the frame at its full size, so the resolution asked for applies to finding people alone.
std::unique_ptr<Detector> load_pose_detector(std::unique_ptr<Detector> people, const Model& model,
                                             const RuntimeOptions& runtime, const InferenceClient& inference = {});

}  // namespace saccade::inference
