#pragma once

#include "saccade/library/edges.h"
#include "saccade/library/locations.h"
#include "saccade/library/not_same.h"

namespace saccade::library {

struct Comparable {
  int64_t resource = 0;
  double score = 1;  ///< The product of the weights on the way to it.
};

/// Breadth first: the resource itself, then up to ten that score at least a half, within `hops`. With `part`, the first
/// hop leads only to those that show that part of it.
std::vector<Comparable> comparables_of(store::Database& database, int64_t resource, std::optional<TimeSpan> part = {},
                                       int hops = 10);

/// The fields of a file and of its comparable and associated resources, merged.
struct Aggregate {
  int files = 0;
  double likes = 0;    ///< Summed, with each page counted once.
  double clarity = 0;  ///< The best.
  std::set<std::string> pages;
  Tags tags;
  Entry origin;  ///< The earliest, even if its file is gone.
};

/// With no `hops`, only the entry's own fields count.
Aggregate aggregate(store::Database& database, const Entry& entry, const NotSamePairs& not_same,
                    std::optional<TimeSpan> part = {}, int hops = 10);

/// A later publication of another uploader's work.
struct Plagiarism {
  Entry original, copy;
  double score = 0;
};
/// Each file that has a date in its sidecar, with the earliest such file among its comparables, if that is another
/// uploader's. Without `aggregation`, only direct neighbours count.
std::vector<Plagiarism> find_plagiarism(Library& library, bool aggregation = true);

}  // namespace saccade::library
