#include "saccade/library/index/base_search.h"

#include <faiss/utils/Heap.h>

namespace saccade::index {
namespace {

/// In codes. A weak match among scattered vectors may lie thousands of cells from its query, and takes all of this.
constexpr size_t kEffort = 160'000;
constexpr size_t kEffortPerCell = 3;
/// Where vectors cluster, the walk ends early. In squares, a vector's cell is about as far from the query as the
/// nearest cell is, plus at most this share of the vector's own distance.
constexpr float kReach = 0.6F;
/// Until this much is spent, going on costs less than the rest of a search.
constexpr size_t kLeastEffort = 2000;
constexpr size_t kCellsAhead = 12;
constexpr size_t kRunLength = 256;

}  // namespace

BaseSearch::BaseSearch(BaseReader& base, const std::vector<int64_t>* among) : base_(base) {
  if (among != nullptr) filter_.emplace(among->size(), among->data());
  scanner_ = base.codebooks().scanner(filter_ ? &*filter_ : nullptr);
}

size_t BaseSearch::trim_band(size_t effort) {
  const auto cost_of = [&](const NearCell& near) { return kEffortPerCell + base_.size_of(near.cell); };
  size_t cost = 0;
  float least = kEmptyCell, most = -kEmptyCell;
  for (const NearCell& near : band_) {
    cost += cost_of(near);
    least = std::min(least, near.distance);
    most = std::max(most, near.distance);
  }
  if (cost <= effort) return cost;

  // A histogram, unlike a sort, leaves the cells in the file's order.
  std::array<size_t, 256> costs{};
  const float bins_per_unit = (costs.size() - 1) / std::max(most - least, 1e-6F);
  const auto bin_of = [&](const NearCell& near) {
    return static_cast<uint8_t>((near.distance - least) * bins_per_unit);
  };
  for (const NearCell& near : band_) costs[bin_of(near)] += cost_of(near);
  size_t bins = 0, kept = 0;
  for (cost = 0; cost < effort; ++bins) cost += costs[bins];
  for (const NearCell near : band_) {
    band_[kept] = near;
    kept += static_cast<size_t>(bin_of(near) < bins);
  }
  band_.resize(kept);
  return cost;
}

void BaseSearch::scan_band(std::span<float> distances, std::span<int64_t> ids) {
  for (size_t at = 0; at < band_.size();) {
    run_ids_.clear();
    run_codes_.clear();
    for (; at < band_.size() && run_ids_.size() < kRunLength; ++at) {
      if (at + kCellsAhead < band_.size()) base_.prefetch(band_[at + kCellsAhead].cell);
      const CellList list = base_.list(band_[at].cell);
      run_ids_.insert(run_ids_.end(), list.ids.begin(), list.ids.end());
      run_codes_.insert(run_codes_.end(), list.codes.begin(), list.codes.end());
    }
    scanner_->scan_codes(run_ids_.size(), run_codes_.data(), run_ids_.data(), distances.data(), ids.data(), ids.size());
  }
}

std::vector<int64_t> BaseSearch::shortlist(const float* query, size_t count) {
  std::vector<float> distances(count);
  std::vector<int64_t> ids(count);
  faiss::maxheap_heapify(count, distances.data(), ids.data());
  scanner_->set_query(query);
  scanner_->set_list(0, 0);  // any will do, as a code does not depend on its cell

  CellWalk walk(base_.codebooks(), base_.cell_norms(), query);
  const size_t effort = std::max(kEffort, 16 * count);  // a very long shortlist must not run out of cells
  for (size_t spent = 0; spent < effort;) {
    const bool starting = spent < kLeastEffort;
    if (!walk.next(starting ? kEmptyCell : walk.nearest() + kReach * distances.front(), band_)) break;
    spent += trim_band(effort - spent);
    scan_band(distances, ids);
  }
  ids.resize(faiss::maxheap_reorder(count, distances.data(), ids.data()));
  return ids;
}

}  // namespace saccade::index
