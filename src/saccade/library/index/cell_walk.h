#pragma once

#include "saccade/library/index/base_format.h"
#include "saccade/library/index/codebooks.h"

namespace saccade::index {

struct NearCell {
  float distance = 0;  ///< Squared, from the query to the centroid.
  uint32_t cell = 0;
};

/// Gives the cells that hold vectors in widening bands around a unit query. Faiss's own search of the two levels sorts
/// a number of cells that must be chosen beforehand, which for thousands costs more than scanning them.
class CellWalk {
 public:
  /// `cell_norms` are a base's, and must outlive it.
  CellWalk(const Codebooks& codebooks, std::span<const float> cell_norms, const float* query);

  /// The next band, in the file's order and without any cell beyond `limit`. False when there are no more within it.
  bool next(float limit, std::vector<NearCell>& band);
  [[nodiscard]] float nearest() const { return ranked_least_.front(); }

 private:
  std::span<const float> cell_norms_;
  /// A cell's distance is the sum of its norm, its row's term and its column's.
  std::array<float, kLevelSize> row_terms_{}, column_terms_{};
  std::array<float, kLevelSize> row_least_{};
  std::array<float, kLevelSize> ranked_least_{};  ///< In order only at the front and where bands end.
  size_t bands_given_ = 0;
  float reached_ = -kEmptyCell;
};

}  // namespace saccade::index
