#pragma once

#include <vector>

#include "saccade/base/files.h"
#include "saccade/counting/synthetic/picture.h"
#include "saccade/counting/synthetic/scene_detector.h"

namespace saccade::testing {

/// The frame as displayed, at `size`: all of R, then G, then B, from 0 to 1.
std::vector<float> rgb_of(const Frame& frame, Size size);

/// The mean absolute difference.
double difference(const std::vector<float>& a, const std::vector<float>& b);

void write_video(const synthetic::Scene& scene, double frames_per_second, const Path& path);

}  // namespace saccade::testing
