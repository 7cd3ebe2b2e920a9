#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "saccade/base/geometry.h"

namespace saccade {

struct Keypoint {
  Point place;
  double score = 0;

  /// Below this score, a joint is hidden or out of the frame, and its place is a guess.
  [[nodiscard]] bool seen() const { return score >= 0.3; }
};

/// COCO's joints, in its order.
inline constexpr std::array<std::string_view, 17> kJointNames{
    "nose",           "left_eye",   "right_eye",   "left_ear",   "right_ear",   "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist", "left_hip",
    "right_hip",      "left_knee",  "right_knee",  "left_ankle", "right_ankle"};

inline constexpr std::array<std::pair<int, int>, 19> kBones{{{15, 13},
                                                             {13, 11},
                                                             {16, 14},
                                                             {14, 12},
                                                             {11, 12},
                                                             {5, 11},
                                                             {6, 12},
                                                             {5, 6},
                                                             {5, 7},
                                                             {6, 8},
                                                             {7, 9},
                                                             {8, 10},
                                                             {1, 2},
                                                             {0, 1},
                                                             {0, 2},
                                                             {1, 3},
                                                             {2, 4},
                                                             {3, 5},
                                                             {4, 6}}};

using Pose = std::array<Keypoint, kJointNames.size()>;

/// The usual share of a person's box. COCO has each body's own area, from a mask.
inline double body_area(const Box& box) { return 0.53 * box.area(); }

/// COCO's object keypoint similarity (OKS), from 0 to 1, over the joints seen in `truth`, or all if none is.
double keypoint_similarity(const Pose& truth, const Box& truth_box, const Pose& estimate);

}  // namespace saccade
