#pragma once

#include "saccade/library/index/vector_table.h"

namespace saccade::index {

/// Keeps the `count` nearest, in order. Of equals, the older row comes first.
void keep_nearest(std::vector<Neighbour>& neighbours, size_t count);

/// Compares every query with every row.
std::vector<std::vector<Neighbour>> search_exactly(const Rows& rows, std::span<const float> queries, size_t count);

}  // namespace saccade::index
