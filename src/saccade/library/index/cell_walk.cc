#include "saccade/library/index/cell_walk.h"

#include <Eigen/Core>
#include <ranges>

namespace saccade::index {
namespace {

/// A band ends at the nearest cell of the row with this rank, which suits any spread of distances. One more follows.
constexpr std::array<size_t, 5> kBandRanks{1, 4, 16, 64, 255};
constexpr float kBeyondEveryVector = kEmptyCell / 2;

using LevelRow = Eigen::Array<float, kLevelSize, 1>;
using LevelView = Eigen::Map<const LevelRow>;

}  // namespace

CellWalk::CellWalk(const Codebooks& codebooks, std::span<const float> cell_norms, const float* query)
    : cell_norms_(cell_norms) {
  std::array<float, 2 * kLevelSize> products{};
  codebooks.project(query, products);
  for (size_t at = 0; at < kLevelSize; ++at) {
    row_terms_[at] = 1 - 2 * products[at];
    column_terms_[at] = -2 * products[kLevelSize + at];
  }
  for (size_t row = 0; row < kLevelSize; ++row) {
    const LevelView norms(&cell_norms_[row * kLevelSize]);
    row_least_[row] = (norms + LevelView(column_terms_.data())).minCoeff() + row_terms_[row];
  }
  ranked_least_ = row_least_;
  auto end = ranked_least_.end();
  for (const size_t rank : kBandRanks | std::views::reverse) {
    std::nth_element(ranked_least_.begin(), ranked_least_.begin() + rank, end);
    end = ranked_least_.begin() + rank;
  }
}

bool CellWalk::next(float limit, std::vector<NearCell>& band) {
  limit = std::min(limit, kBeyondEveryVector);
  if (reached_ >= limit) return false;
  const float from = reached_;
  const float to = bands_given_ < kBandRanks.size() ? std::min(limit, ranked_least_[kBandRanks[bands_given_]]) : limit;
  ++bands_given_;
  reached_ = to;

  band.clear();
  std::array<NearCell, kLevelSize> within;
  for (uint32_t row = 0; row < kLevelSize; ++row) {
    if (row_least_[row] > to) continue;
    const LevelView norms(&cell_norms_[row * kLevelSize]);
    const LevelRow distances = (norms + LevelView(column_terms_.data())) + row_terms_[row];
    size_t count = 0;
    for (uint32_t column = 0; column < kLevelSize; ++column) {  // without a branch, which could not be predicted
      const float distance = distances[column];
      within[count] = {distance, row * uint32_t{kLevelSize} + column};
      count += static_cast<size_t>(distance <= to) & static_cast<size_t>(distance > from);
    }
    band.insert(band.end(), within.begin(), within.begin() + count);
  }
  return true;
}

}  // namespace saccade::index
