#include "saccade/forecast/occupation.h"

#include <gtest/gtest.h>

namespace saccade::forecast {
namespace {

constexpr size_t kMegabyte = 1 << 20;

TEST(Occupation, OnlyFreshBuffersAreFetchedWhileAllFits) {
  const std::vector<Footprint> steps{{{{"frame", kMegabyte, true}, {"a", kMegabyte}}}, {{{"a", kMegabyte}}}};
  const std::vector<Traffic> traffic = traffic_of(steps, {4 * kMegabyte});
  EXPECT_EQ(traffic[0].between, kMegabyte);
  EXPECT_EQ(traffic[0].touched, 2 * kMegabyte);
  EXPECT_EQ(traffic[1].fetched(), 0);
}

TEST(Occupation, AStepThatOverflowsTheCacheFetchesItsOwnBufferAgain) {
  const Pass pass{{"a", 8 * kMegabyte}};
  const std::vector<Footprint> steps{{pass, pass}, {pass}};
  const std::vector<Traffic> traffic = traffic_of(steps, {4 * kMegabyte});
  EXPECT_EQ(traffic[0].between, 8 * kMegabyte);
  EXPECT_EQ(traffic[0].within, 8 * kMegabyte);
  EXPECT_EQ(traffic[1].within, 0);
  EXPECT_EQ(traffic_of(steps, {16 * kMegabyte})[0].fetched(), 0);
}

TEST(Occupation, ALargerCacheNeverFetchesMore) {
  const std::vector<Footprint> steps{{{{"frame", 2 * kMegabyte, true}, {"a", 3 * kMegabyte}}},
                                     {{{"a", 3 * kMegabyte}, {"b", kMegabyte}}}};
  double before = 9 * kMegabyte;
  for (size_t bytes = kMegabyte; bytes <= 16 * kMegabyte; bytes += kMegabyte) {
    const std::vector<Traffic> traffic = traffic_of(steps, {bytes});
    EXPECT_LE(traffic[0].fetched() + traffic[1].fetched(), before + 1) << bytes;
    before = traffic[0].fetched() + traffic[1].fetched();
  }
  EXPECT_EQ(before, 2 * kMegabyte);
}

}  // namespace
}  // namespace saccade::forecast
