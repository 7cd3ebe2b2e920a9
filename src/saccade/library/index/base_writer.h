#pragma once

#include "saccade/library/index/base_format.h"
#include "saccade/library/index/codebooks.h"
#include "saccade/library/index/vector_index.h"

namespace saccade::index {

/// What a new base will list, in any order.
struct Listing {
  std::vector<int64_t> ids;
  Encoded encoded;
};

/// Where a base is written before it takes its name. As it is always the same, a killed merge leaves only this behind.
Path draft_of(const Path& base);

/// Replaces the index's base, whole or not at all. Only for the holder of the merge lock.
void write_base(const IndexSpec& spec, const Coverage& coverage, const Codebooks& codebooks, const Listing& listing);

}  // namespace saccade::index
