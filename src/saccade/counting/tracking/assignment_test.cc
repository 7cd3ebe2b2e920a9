#include "saccade/counting/tracking/assignment.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace saccade::tracking {
namespace {

double best_by_search(std::span<const Pairing> options, int row, unsigned used) {
  if (row < 0) return 0;
  double best = best_by_search(options, row - 1, used);
  for (const Pairing& option : options) {
    if (option.row != row || (used >> option.column & 1U) != 0) continue;
    best = std::max(best, option.gain + best_by_search(options, row - 1, used | 1U << option.column));
  }
  return best;
}

TEST(Assign, MatchesExhaustiveSearch) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<Pairing> options;
    for (int cell = 0; cell < 30; ++cell) {
      if (random() % 10 < 1U + round % 8)
        options.push_back({cell / 5, cell % 5, 1.0 + random() % (round % 2 == 0 ? 3 : 1000)});
    }
    double gain = 0;
    std::set<int> rows;
    std::set<int> columns;
    for (const Pairing& chosen : assign(options)) {
      ASSERT_TRUE(rows.insert(chosen.row).second && columns.insert(chosen.column).second);
      gain += chosen.gain;
    }
    ASSERT_EQ(gain, best_by_search(options, 5, 0)) << round;
  }
}

TEST(Assign, PairsNearlyAllOfACrowdThatCompetes) {
  constexpr int kCrowd = 1000;
  std::mt19937 random(2);
  std::vector<Pairing> options;
  for (int row = 0; row < kCrowd; ++row) {
    for (int step = 0; step < 16; ++step) options.push_back({row, (row + step * step) % kCrowd, 100.0 + random() % 10});
  }
  std::set<int> rows;
  std::set<int> columns;
  for (const Pairing& chosen : assign(options))
    ASSERT_TRUE(rows.insert(chosen.row).second && columns.insert(chosen.column).second);
  EXPECT_GT(rows.size(), 0.98 * kCrowd);
}

}  // namespace
}  // namespace saccade::tracking
