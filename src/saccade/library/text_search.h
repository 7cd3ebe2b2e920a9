#pragma once

#include "saccade/library/fields.h"

// Finding what pipelines have read or heard.
namespace saccade::library {

/// A line of text or a label that a pipeline found in a file. In JSON, these are a match's `quotes`.
struct Snippet {
  std::string feature, text;
  double score = 0;
  TimeSpan span;
};

/// The locations whose features have every word of `text`, each with how well: 1 if one line has them in that order,
/// and less the more they are scattered. Throws UsageError if it has no words, or too many.
std::map<int64_t, double> locations_saying(store::Database& database, const std::string& text);

/// The locations that have every tag, each with the product of how sure the tags are: a pipeline's as sure as its best
/// mention, and the user's or a sidecar's 1.
std::map<int64_t, double> tag_confidences(store::Database& database, const Tags& tags);

/// The few lines of a location that best show why it matched `text` or `tags`, the best first.
std::vector<Snippet> snippets_of(store::Database& database, int64_t location, const std::string& text,
                                 const Tags& tags);

}  // namespace saccade::library
