#include "saccade/base/thread_budget.h"

#include <gtest/gtest.h>

namespace saccade {
namespace {

TEST(ThreadBudget, IsNeverOverspent) {
  EXPECT_FALSE(ThreadBudget::split(1).pipelined);
  for (int threads = 2; threads <= 64; ++threads) {
    const ThreadBudget budget = ThreadBudget::split(threads);
    EXPECT_EQ(budget.decoding + budget.inference, threads);
    EXPECT_GE(std::min(budget.decoding, budget.inference), 1);
  }
}

}  // namespace
}  // namespace saccade
