#include "saccade/library/index/exact_search.h"

#include <faiss/utils/distances.h>

namespace saccade::index {

void keep_nearest(std::vector<Neighbour>& neighbours, size_t count) {
  std::ranges::sort(neighbours, {}, [](const Neighbour& one) { return std::pair(-one.similarity, one.id); });
  if (neighbours.size() > count) neighbours.resize(count);
}

std::vector<std::vector<Neighbour>> search_exactly(const Rows& rows, std::span<const float> queries, size_t count) {
  constexpr size_t kBlockRows = 2048;  // as floats, all the rows at once would take four times the memory
  const size_t query_count = queries.size() / rows.dimensions;
  std::vector<std::vector<Neighbour>> nearest(query_count);
  std::vector<float> block, similarities;
  std::vector<int64_t> places;
  for (size_t first = 0; first < rows.ids.size(); first += kBlockRows) {
    const size_t size = std::min(kBlockRows, rows.ids.size() - first);
    const size_t wanted = std::min(count, size);
    rows.unpack(first, size, block);
    similarities.resize(query_count * wanted);
    places.resize(query_count * wanted);
    faiss::knn_inner_product(queries.data(), block.data(), rows.dimensions, query_count, size, wanted,
                             similarities.data(), places.data());
    for (size_t at = 0; at < places.size(); ++at)
      nearest[at / wanted].push_back({rows.ids[first + places[at]], similarities[at]});
    for (auto& neighbours : nearest) keep_nearest(neighbours, count);
  }
  return nearest;
}

}  // namespace saccade::index
