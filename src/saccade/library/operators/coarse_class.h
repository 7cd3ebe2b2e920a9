#pragma once

#include <array>
#include <span>
#include <string_view>

namespace saccade::operators {

inline constexpr std::array<std::string_view, 12> kCoarseClasses{"animal",   "plant",    "food",     "scenery",
                                                                 "building", "interior", "vehicle",  "document",
                                                                 "object",   "people",   "portrait", "movie"};
using ClassScores = std::array<double, kCoarseClasses.size()>;

/// One frame's scores, which sum to 1. `labels` are the probabilities of ImageNet's classes, which have no person, so
/// `people` gives the share of the frame that each covers.
ClassScores coarse_scores(std::span<const float> labels, std::span<const double> people);

/// The index of a file's class, from its frames' mean scores and the number of scenes that it moves through.
size_t coarse_class(const ClassScores& mean, int scenes);

}  // namespace saccade::operators
