#pragma once

#include <string_view>

#include "saccade/library/match/segment.h"

namespace saccade::match {

/// What a rule judges.
struct Mapping {
  std::span<const Segment> segments;  ///< In the query's order.
  Seconds query_duration{}, candidate_duration{};
};

/// Names one way in which shared frames fall short of a plain copy.
struct Rule {
  std::string_view name;
  bool (*applies)(const Mapping&);
  bool misleading = false;  ///< Such a pair is no match, except as the same event.
};

/// To add a rule, add a function and a line to this list.
std::span<const Rule> rules();

/// The share of one side that the segments cover.
double cover(const Mapping& mapping, Side side);

/// Mixer's score, from 0 to 1: the frames' similarities, less what the gaps between them differ by in the two videos.
/// The first and last frames count double.
double mixer_score(const Mapping& mapping);

}  // namespace saccade::match
