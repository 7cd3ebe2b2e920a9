#pragma once

#include <span>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/models/manifest.h"
#include "saccade/models/tensor.h"

namespace saccade::models {

struct HeadReading {
  Head head = Head::kYolox;
  Size input;
  int class_count = 0;       ///< Score columns in the output.
  std::vector<int> columns;  ///< Those to read. A detection's label is an index into this.
  double least_score = 0;
};

/// Boxes in pixels of the input tensor, not yet suppressed. Throws if the outputs do not have the head's shape.
std::vector<Detection> read_head(std::span<const TensorView> outputs, const HeadReading& reading);

/// Keeps the best of each cluster of boxes in a family, best first.
std::vector<Detection> suppress_duplicates(std::vector<Detection> candidates);

}  // namespace saccade::models
