#pragma once

#include "saccade/library/match/compare.h"
#include "saccade/library/resources.h"

namespace saccade::library {

/// A resource that shares something with a query.
struct Hit {
  Resource resource;
  match::Comparison comparison;
  int turns = 0;         ///< Quarter turns that the query was given, clockwise.
  int64_t location = 0;  ///< If only one of the resource's files is meant.
};

struct RetrievalOptions {
  size_t enough = 16;                           ///< Hits after which no more are sought.
  bool scenes = false;                          ///< Also what only shows the same scene.
  const std::vector<int64_t>* among = nullptr;  ///< A sorted list of the only keyframes to consider.
  bool finished_only = false;
  int64_t ignored = 0;  ///< A resource.
  match::EvidenceOptions evidence;
};

/// For each keyframe, the stored ones that are most like it.
std::vector<std::vector<index::Neighbour>> nearest_keyframes(Library& library,
                                                             std::span<const match::Keyframe> keyframes,
                                                             const std::vector<int64_t>* among);

/// Looks up the keyframes of the query's described views, and compares the views that they lead to, the most promising
/// first, until several in a row have come to nothing. Gives one hit for each resource, misleading ones included.
std::vector<Hit> retrieve(Library& library, std::span<const match::ExtractedView> query_views,
                          const RetrievalOptions& options, std::vector<std::string>& warnings);

/// The same, but if nothing is found for a picture or a short clip, it is tried at each quarter turn.
std::vector<Hit> retrieve_any_way_up(Library& library, std::span<const match::ExtractedView> query_views,
                                     const RetrievalOptions& options, std::vector<std::string>& warnings);

}  // namespace saccade::library
