#include "saccade/base/pose.h"

namespace saccade {

double keypoint_similarity(const Pose& truth, const Box& truth_box, const Pose& estimate) {
  // How far people who mark the same joint disagree, in body sizes, as COCO measured it.
  constexpr std::array kSigmas{0.026, 0.025, 0.025, 0.035, 0.035, 0.079, 0.079, 0.072, 0.072,
                               0.062, 0.062, 0.107, 0.107, 0.087, 0.087, 0.089, 0.089};
  const bool any_seen = std::ranges::any_of(truth, &Keypoint::seen);
  double sum = 0;
  int joints = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    if (any_seen && !truth[i].seen()) continue;
    const Point off = estimate[i].place - truth[i].place;
    sum += std::exp(-dot(off, off) / (8 * kSigmas[i] * kSigmas[i] * std::max(body_area(truth_box), 1.0)));
    ++joints;
  }
  return sum / joints;
}

}  // namespace saccade
