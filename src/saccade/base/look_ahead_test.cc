#include "saccade/base/look_ahead.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"

namespace saccade {
namespace {

class Readers : public ::testing::TestWithParam<int> {};

std::function<std::optional<int>()> numbers_below(int end) {
  return [end, next = 0]() mutable { return next < end ? std::optional(next++) : std::nullopt; };
}

TEST_P(Readers, GiveEveryItemPreparedAndInOrder) {
  LookAhead<int> numbers(GetParam(), numbers_below(1000), [](int& number) { ++number; });
  for (int expected = 1; expected <= 1000; ++expected) ASSERT_EQ(numbers.next(), expected);
  EXPECT_EQ(numbers.next(), std::nullopt);
}

TEST_P(Readers, StopSoonAfterTheLastItemThatIsTaken) {
  std::atomic<int> read = 0;
  {
    LookAhead<int> numbers(GetParam(), numbers_below(1'000'000), [&](int&) { ++read; });
    while (numbers.next() != 10) {
    }
  }
  EXPECT_LT(read, 20);
}

TEST_P(Readers, ReportAFailureAfterTheItemsBeforeIt) {
  LookAhead<int> numbers(GetParam(), numbers_below(100), [](int number) {
    if (number == 50) throw Error("reading");
  });
  for (int expected = 0; expected < 50; ++expected) ASSERT_EQ(numbers.next(), expected);
  EXPECT_THROW(numbers.next(), Error);
}

INSTANTIATE_TEST_SUITE_P(LookAhead, Readers, ::testing::Values(0, 1, 3));

}  // namespace
}  // namespace saccade
