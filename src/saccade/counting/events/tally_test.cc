#include "saccade/counting/events/tally.h"

#include <gtest/gtest.h>

namespace saccade::events {
namespace {

const Site kSite{.lines = {{"a", {0, 0}, {1, 1}}}};

TEST(Tally, BinsByTheLocalClockAndFindsThePeakHour) {
  Tally tally(kSite, 1h, Calendar::parse("2026-05-12 06:50+05:45"));
  // The first bin, 6:45 to 7:00, is the busiest but is not whole.
  const std::array volumes{90, 10, 20, 40, 30, 30, 0};
  for (size_t bin = 0; bin < volumes.size(); ++bin) {
    for (int i = 0; i < volumes[bin]; ++i) tally.add({.kind = Event::Kind::kCrossing, .time = 15min * bin + 1min});
  }
  const std::vector<Bins::Bin> quarters = tally.quarters().over(100min);
  ASSERT_EQ(quarters.size(), volumes.size());
  EXPECT_EQ(quarters[1].start, 10min);
  EXPECT_FALSE(quarters.front().complete);
  EXPECT_TRUE(quarters.back().complete);
  const PeakHour peak = peak_hour(quarters).value();
  EXPECT_EQ(peak.first_bin, 2U);
  EXPECT_EQ(peak.volume, 120);
  EXPECT_EQ(peak.factor, 0.75);
  EXPECT_EQ(total(tally.intervals().over(100min).at(1).totals.lines[0].backward), 100);
  EXPECT_FALSE(peak_hour(tally.quarters().over(65min)));
  const std::array pause{TimeSpan{56min, 57min}};
  EXPECT_FALSE(peak_hour(tally.quarters().over(100min, pause)));
}

}  // namespace
}  // namespace saccade::events
