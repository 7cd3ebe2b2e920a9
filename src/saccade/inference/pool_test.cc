#include "saccade/inference/pool.h"

#include <gtest/gtest.h>

namespace saccade::inference {
namespace {

TEST(ModelPool, KeepsWhatIsInUseAndClosesWhatIsNot) {
  ManualClock clock;
  ModelPool pool(8, clock);
  std::map<std::string, int> opened;
  const auto use = [&](const std::string& key) {
    const auto open = [&] {
      ++opened[key];
      return ModelPool::Instance();
    };
    pool.use(key, open, [](ModelPool::Instance&) {});
  };
  for (int second = 0; second <= 120; ++second) {
    use("often");
    if (second % 20 == 0) use("now and then");
    if (second % 60 == 0) use("rarely");
    clock.set(Seconds(second + 1));
  }
  EXPECT_EQ(opened, (std::map<std::string, int>{{"often", 1}, {"now and then", 1}, {"rarely", 3}}));
}

}  // namespace
}  // namespace saccade::inference
