#include <gtest/gtest.h>

#include <numeric>

#include "saccade/base/error.h"
#include "saccade/engine/chain.h"

namespace saccade::engine {
namespace {

struct Apply final : Operator<int> {
  explicit Apply(std::function<void(int&)> to_each) : action(std::move(to_each)) {}
  [[nodiscard]] std::string_view name() const override { return "apply"; }
  void process(int& item) override { action(item); }
  std::function<void(int&)> action;
};

class ChainTest : public ::testing::TestWithParam<bool> {};

TEST_P(ChainTest, PassesEveryItemThroughEveryStepInOrder) {
  Chain<int> chain("numbers", [next = 0]() mutable { return next < 1000 ? std::optional(next++) : std::nullopt; });
  std::vector<int> seen;
  chain.add<Apply>([](int& item) { ++item; });
  chain.add<Apply>([&](int& item) { seen.push_back(item); });
  chain.run(GetParam());
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(seen, expected);
  EXPECT_EQ(chain.costs().size(), 3U);
}

TEST_P(ChainTest, AFailingStepStopsAnEndlessSource) {
  int produced = 0;
  Chain<int> chain("endless", [&] { return std::optional(produced++); });
  chain.add<Apply>([](int& item) {
    if (item == 10) throw Error("step");
  });
  EXPECT_THROW(chain.run(GetParam()), Error);
  EXPECT_LT(produced, 20);
}

TEST_P(ChainTest, AFailingSourceIsReported) {
  Chain<int> chain("failing", []() -> std::optional<int> { throw Error("source"); });
  EXPECT_THROW(chain.run(GetParam()), Error);
}

INSTANTIATE_TEST_SUITE_P(Pipelined, ChainTest, ::testing::Bool());

}  // namespace
}  // namespace saccade::engine
