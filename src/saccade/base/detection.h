#pragma once

#include <array>
#include <memory>
#include <optional>

#include "saccade/base/geometry.h"
#include "saccade/base/pose.h"

namespace saccade {

/// Mean R, G and B (0 to 1) of the upper, then the lower part of an object. Enough to tell neighbours apart.
using Appearance = std::array<float, 6>;

/// The label of something that moved but was not recognised.
inline constexpr int kUnknownLabel = -1;

struct Detection {
  Box box;
  double score = 1;
  int label = 0;   ///< Index into the detector's class names.
  int family = 0;  ///< Labels that one object may be given in turn, such as car and truck, share a family.
  std::optional<Appearance> appearance;
  std::shared_ptr<const Pose> pose;  ///< Only from a pose model.
  double label_certainty = 1;        ///< From a model whose score says only that something is there.
};

}  // namespace saccade
