#pragma once

#include "saccade/library/index/base_reader.h"
#include "saccade/library/index/vector_table.h"

namespace saccade::index {

/// Below this, reading every row is as quick as a base.
constexpr int64_t kLeastRowsForBase = 8192;

/// Every search reads the whole log and every merge rewrites the whole base; a square root keeps both cheap.
int64_t longest_log(int64_t rows_in_base);

/// Brings the index's base up to the table. `old` is null or has had its lists checked. False if it was stopped.
/// Only for the holder of the merge lock.
bool merge_into_base(const IndexSpec& spec, const VectorTable& table, BaseReader* old, const StopFlag* stop);

}  // namespace saccade::index
