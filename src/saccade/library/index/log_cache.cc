#include "saccade/library/index/log_cache.h"

namespace saccade::index {
namespace {

Rows only(const Rows& rows, const std::vector<int64_t>& among) {
  Rows chosen{.dimensions = rows.dimensions};
  for (size_t row = 0; row < rows.ids.size(); ++row) {
    if (std::ranges::binary_search(among, rows.ids[row])) chosen.add(rows.ids[row], rows.at(row));
  }
  return chosen;
}

}  // namespace

void LogCache::catch_up(int64_t after) {
  // Rows that were read inside a transaction may have been rolled back, and their ids given out again.
  const bool stale = !rows_.ids.empty() && table_.find(rows_.ids.back()) != rows_.at(rows_.ids.size() - 1);
  if (stale || after != after_) rows_ = table_.no_rows();
  after_ = after;
  table_.read(rows_, rows_.ids.empty() ? after : rows_.ids.back());
}

bool LogCache::all_exist(const std::vector<std::vector<Neighbour>>& found) const {
  std::vector<int64_t> ids;
  for (const auto& neighbours : found) std::ranges::transform(neighbours, std::back_inserter(ids), &Neighbour::id);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return std::ranges::all_of(ids, [&](int64_t id) { return table_.find(id).has_value(); });
}

std::vector<std::vector<Neighbour>> LogCache::search(int64_t after, std::span<const float> queries, size_t count,
                                                     const std::vector<int64_t>* among) {
  const auto scan = [&] {
    catch_up(after);
    return among != nullptr ? search_exactly(only(rows_, *among), queries, count)
                            : search_exactly(rows_, queries, count);
  };
  const bool had_rows = !rows_.ids.empty();
  auto found = scan();
  if (!had_rows || all_exist(found)) return found;
  rows_ = table_.no_rows();
  return scan();
}

}  // namespace saccade::index
