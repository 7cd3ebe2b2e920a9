#pragma once

#include <faiss/impl/IDSelector.h>

#include <optional>

#include "saccade/library/index/base_reader.h"
#include "saccade/library/index/cell_walk.h"

namespace saccade::index {

/// Finds candidates in a base by their codes. Its effort has a bound that does not grow with the base.
class BaseSearch {
 public:
  /// `among` may be null.
  BaseSearch(BaseReader& base, const std::vector<int64_t>* among);

  /// Up to `count` ids, the likeliest first. Throws LostBase on meeting a damaged list.
  std::vector<int64_t> shortlist(const float* query, size_t count);

 private:
  /// Keeps the nearest cells that `effort` pays for, and gives their cost.
  size_t trim_band(size_t effort);
  /// Offers the band's vectors to a heap of the nearest.
  void scan_band(std::span<float> distances, std::span<int64_t> ids);

  BaseReader& base_;
  std::optional<faiss::IDSelectorBatch> filter_;
  std::unique_ptr<faiss::InvertedListScanner> scanner_;
  std::vector<NearCell> band_;
  /// Several lists end to end, since Faiss is slow on the few codes that most hold.
  std::vector<int64_t> run_ids_;
  std::vector<uint8_t> run_codes_;
};

}  // namespace saccade::index
