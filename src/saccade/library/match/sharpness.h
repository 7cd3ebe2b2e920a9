#pragma once

#include <vector>

#include "saccade/base/frame.h"

namespace saccade::match {

/// Frames of one file, and the part of them inside its borders, from 0 to 1.
struct FrameSample {
  std::vector<Frame> frames;
  Box window;
};

/// Whether `larger` is softer than `smaller` at the same moments and scale, as an enlargement is beside its source.
/// It is evidence, not proof: blocks or grain can pass for detail, and soft footage shows little either way.
bool is_softer(const FrameSample& larger, const FrameSample& smaller);

}  // namespace saccade::match
