#pragma once

#include "saccade/library/match/sift.h"
#include "saccade/library/match/view.h"

namespace saccade::match {

inline constexpr int kPooledSiftLength = 256;

/// sift_basis.txt has the features' mean, then the axes that whiten them, a line each and times these units. A mirror
/// leaves the first half of the axes alone, and negates the second.
inline constexpr int kSiftAxes = 64;
inline constexpr float kSiftMeanUnit = 10000, kSiftAxisUnit = 100;

/// One vector for a picture, and the same for its mirror image: the second moments of its whitened features, with
/// repeated features and large moments damped. It has unit length, or is empty if there are too few features.
std::vector<float> pool_sift(std::span<const SiftFeature> features);

std::vector<Landmark> landmarks_of(std::span<const SiftFeature> features);

}  // namespace saccade::match
