#include "saccade/index/base_search.h"

#include <faiss/utils/Heap.h>

namespace saccade::index {
namespace {

/// In codes. A weak match among scattered vectors may lie thousands of cells from its query, and takes all of this.
constexpr size_t kEffort = 80'000;
constexpr size_t kEffortPerCell = 3;
/// Where vectors cluster, the walk ends early: at cells this many times as far as the last candidate, in squares.
constexpr float kReach = 1.3F;
constexpr size_t kCellsAhead = 4;

}  // namespace

BaseSearch::BaseSearch(BaseReader& base, const std::vector<int64_t>* among) : base_(base) {
  if (among != nullptr) filter_.emplace(among->size(), among->data());
  scanner_ = base.codebooks().scanner(filter_ ? &*filter_ : nullptr);
}

size_t BaseSearch::trim_band(size_t effort) {
  size_t cost = 0;
  for (const NearCell& near : band_) cost += kEffortPerCell + base_.size_of(near.cell);
  if (cost <= effort) return cost;
  const size_t kept = band_.size() * effort / cost;
  std::ranges::nth_element(band_, band_.begin() + kept, {}, &NearCell::distance);
  band_.resize(kept + 1);
  return effort;
}

std::vector<int64_t> BaseSearch::shortlist(const float* query, size_t count) {
  std::vector<float> distances(count);
  std::vector<int64_t> ids(count);
  faiss::maxheap_heapify(count, distances.data(), ids.data());
  const auto reach = [&] { return kReach * std::min(distances.front(), kEmptyCell); };

  scanner_->set_query(query);
  CellWalk walk(base_.codebooks(), base_.cell_norms(), query);
  // A very long list must not run out of cells.
  for (size_t effort = std::max(kEffort, 16 * count); effort > 0 && walk.next(reach(), band_);) {
    effort -= trim_band(effort);
    for (size_t at = 0; at < band_.size(); ++at) {
      if (at + kCellsAhead < band_.size()) base_.prefetch(band_[at + kCellsAhead].cell);
      const auto [distance, cell] = band_[at];
      const CellList list = base_.list(cell);
      scanner_->set_list(cell, distance);
      scanner_->scan_codes(list.ids.size(), list.codes, list.ids.data(), distances.data(), ids.data(), count);
    }
  }
  ids.resize(faiss::maxheap_reorder(count, distances.data(), ids.data()));
  return ids;
}

}  // namespace saccade::index
