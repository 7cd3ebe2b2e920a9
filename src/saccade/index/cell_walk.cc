#include "saccade/index/cell_walk.h"

#include <Eigen/Core>

namespace saccade::index {
namespace {

/// A band ends at the nearest cell of the row with this rank, which suits any spread of distances. One more follows.
constexpr std::array<size_t, 9> kBandRanks{1, 4, 12, 32, 80, 144, 200, 240, 255};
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
  sorted_least_ = row_least_;
  std::ranges::sort(sorted_least_);
}

bool CellWalk::next(float limit, std::vector<NearCell>& band) {
  limit = std::min(limit, kBeyondEveryVector);
  if (reached_ >= limit) return false;
  const float from = reached_;
  const float to = bands_given_ < kBandRanks.size() ? std::min(limit, sorted_least_[kBandRanks[bands_given_]]) : limit;
  ++bands_given_;
  reached_ = to;

  band.clear();
  for (uint32_t row = 0; row < kLevelSize; ++row) {
    if (row_least_[row] > to) continue;
    const LevelView norms(&cell_norms_[row * kLevelSize]);
    const LevelRow distances = (norms + LevelView(column_terms_.data())) + row_terms_[row];
    for (uint32_t column = 0; column < kLevelSize; ++column) {
      const float distance = distances[column];
      if (distance <= to && distance > from) band.push_back({distance, row * uint32_t{kLevelSize} + column});
    }
  }
  return true;
}

}  // namespace saccade::index
