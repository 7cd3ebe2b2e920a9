#pragma once

#include "saccade/library/aggregation.h"
#include "saccade/library/text_search.h"

namespace saccade::library {

/// The configurations of the video layer.
enum class Mode { kCopy, kDuplicate, kSimilar, kPeople, kPanorama, kSound };
inline constexpr std::array kModeNames{"copy", "duplicate", "similar", "people", "360", "sound"};

struct SearchOptions {
  Mode mode = Mode::kCopy;
  Tags tags;  ///< A match must have them all.
  size_t limit = 20;
  bool aggregation = true;
  std::string text;  ///< A match must show it, or its features must have all its words.
  /// In place of a query: the locations that are like it by some feature, and how much.
  std::optional<std::map<int64_t, double>> likeness;
};

struct Match {
  Entry entry;
  match::Comparison comparison;
  Aggregate aggregate;
  double score = 0;  ///< From 0 to 1: how alike it is and how much of the query it shows; without one, how sure.
  std::vector<Snippet> snippets;
};

struct SearchResults {
  Seconds query_duration{};
  std::vector<Match> matches;   ///< The best first. Vanished files are left out.
  size_t more = 0;              ///< Further matches that the limit left out. With a query, there may be still more.
  std::optional<Entry> origin;  ///< Where the query's footage was first seen.
  std::vector<std::string> warnings;
};

/// `query` is a file or URL. If it is empty, every file with the tags and the text matches, at its best snippet or as a
/// whole.
SearchResults search(Library& library, const std::string& query, const SearchOptions& asked);

}  // namespace saccade::library
