#pragma once

#include "saccade/library/index/exact_search.h"

namespace saccade::index {

/// Searches the rows that are past the base, and keeps them so that the next search reads only what is new.
class LogCache {
 public:
  explicit LogCache(const VectorTable& table) : table_(table), rows_(table.no_rows()) {}

  /// Exact, over the rows with ids above `after`. `among` may be null. For use within the table's snapshot.
  std::vector<std::vector<Neighbour>> search(int64_t after, std::span<const float> queries, size_t count,
                                             const std::vector<int64_t>* among);

 private:
  void catch_up(int64_t after);
  [[nodiscard]] bool all_exist(const std::vector<std::vector<Neighbour>>& found) const;

  const VectorTable& table_;
  int64_t after_ = 0;
  Rows rows_;
};

}  // namespace saccade::index
