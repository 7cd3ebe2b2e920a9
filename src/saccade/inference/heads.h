#pragma once

#include <span>
#include <vector>

#include "saccade/base/detection.h"
#include "saccade/inference/manifest.h"
#include "saccade/inference/network.h"
#include "saccade/inference/tensor.h"

namespace saccade::inference {

struct HeadReading {
  Head head = Head::kYolox;
  Size input;
  int class_count = 0;       ///< Score columns in the output.
  std::vector<int> columns;  ///< Those to read. A detection's label is an index into this.
  double least_score = 0;
};

/// Boxes in pixels of the input tensor, not yet suppressed. Exports of different kinds can have one shape, so this
/// throws both for another shape and for values that the head cannot give, and names the head that would fit.
std::vector<Detection> read_head(std::span<const TensorView> outputs, const HeadReading& reading);

/// Of the built-in detector: left, top, right, bottom, objectness and seven classes.
inline constexpr int64_t kBoxColumns = 12;
inline constexpr float kLeastBoxScore = 0.2F;  ///< Under what carries on a track at the usual confidence.
/// The rows of its output with that objectness, with their boxes in pixels: [boxes, kBoxColumns].
Tensor boxes_of(const TensorView& output, Size input);
/// As read_head() would have read that output.
std::vector<Detection> read_boxes(const Tensor& boxes, const HeadReading& reading);

/// How many boxes YOLOX gives for an input of this size.
int64_t yolox_cells(Size input);

/// Throws if what the file says of itself contradicts the manifest, where its outputs would not show that.
void check_export(const Network& network, const Manifest& manifest);

/// Whether it is from 0 to 1, give or take the rounding of 16 bits.
inline bool is_probability(float value) {
  constexpr float kRounding = 0.02F;
  return value >= -kRounding && value <= 1 + kRounding;
}

/// Keeps the best of each cluster of boxes in a family, or `across_families`; best first.
std::vector<Detection> suppress_duplicates(std::vector<Detection> candidates, bool across_families = false);

}  // namespace saccade::inference
