#pragma once

#include "saccade/library/aggregation.h"

namespace saccade::library {

/// The configurations of the video layer.
enum class Mode { kCopy, kDuplicate, kSimilar, kPeople, kPanorama };
inline constexpr std::array kModeNames{"copy", "duplicate", "similar", "people", "360"};

struct SearchOptions {
  Mode mode = Mode::kCopy;
  Tags tags;  ///< A match must have them all.
  size_t limit = 20;
  bool aggregation = true;
};

struct Match {
  Entry entry;
  match::Comparison comparison;
  Aggregate aggregate;
  double score = 0;  ///< From 0 to 1: mostly how alike it is and how much of the query it shows.
};

struct Findings {
  Seconds query_duration{};
  std::vector<Match> matches;   ///< The best first. Vanished files are left out.
  std::optional<Entry> origin;  ///< Where the query's footage was first seen.
  std::vector<std::string> warnings;
};

/// `query` is a file or URL. If it is empty, every file with the tags matches as a whole.
Findings search(Library& library, const std::string& query, const SearchOptions& options);

}  // namespace saccade::library
