#pragma once

#include "saccade/library/retrieval.h"

// The similarity table.
namespace saccade::library {

struct Edge {
  int64_t source = 0, target = 0;
  double similarity = 0;
  double cover = 0, target_cover = 0;  ///< The share of each that the other shows.
  TimeSpan span;                       ///< From the first to the last of the source that the target shows.
  bool duplicate = false;
  double area = 1, target_area = 1;  ///< The share of each one's picture that the other shows.

  /// A clip is much like its film, but the film is little like the clip.
  [[nodiscard]] double weight() const { return similarity * cover; }
};

/// Both ways, for each hit that is a finished resource, still there, and surely the same footage.
void write_edges(store::Database& database, int64_t resource, std::span<const Hit> hits);

/// The weightiest first.
std::vector<Edge> edges_from(store::Database& database, int64_t source);

/// Those with an edge, or with several locations.
std::vector<int64_t> related_resources(store::Database& database);

/// From the first to the last moment of the segments on one side.
TimeSpan extent(const match::Comparison& comparison, match::Side side);

}  // namespace saccade::library
