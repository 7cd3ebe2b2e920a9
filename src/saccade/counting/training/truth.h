#pragma once

#include <optional>
#include <span>

#include "saccade/counting/tracking/assignment.h"
#include "saccade/counting/training/episode.h"

// What crossed a line, worked out without labels.
namespace saccade::training {

/// A line that the user counts at, and perhaps how many crossed it in the whole recording.
struct UserLine {
  events::Line line;
  std::optional<int> true_count;
};

/// Thorough configurations vote, since the finest one alone is not always right. A true count says how many of the
/// best-supported crossings to believe. Without lines, a few are tried and the busier ones kept. Lines that nothing
/// crosses are left out.
std::vector<LabelledLine> label_lines(const Recording& recording, const sampling::Grid& grid,
                                      std::span<const UserLine> lines);

/// Pairs crossings of one direction that are at most `tolerance` apart. Rows are in `truth`.
std::vector<tracking::Pairing> match(std::span<const Crossing> truth, std::span<const Crossing> counted,
                                     Seconds tolerance);

int undisputed(std::span<const Crossing> crossings);

}  // namespace saccade::training
