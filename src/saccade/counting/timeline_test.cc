#include "saccade/counting/timeline.h"

#include <gtest/gtest.h>

namespace saccade::counting {
namespace {

TEST(Timeline, StaysSmallAndLosesNothingOverADay) {
  constexpr int kSteps = 24 * 3600;
  Timeline timeline(1);
  for (int i = 0; i < kSteps; ++i) {
    FrameResult result{Frame{.time = 1s * i, .duration = 1s}};
    result.configuration = {i % 4 == 0 ? 360 : 240, 1};
    result.events.push_back({.kind = events::Event::Kind::kCrossing, .time = 1s * (i - 3)});
    result.gflops = i == 777 ? 9 : 1;
    timeline.add(result);
  }
  timeline.add(FrameResult());
  Timeline::Bin total{.arrivals = {0}};
  for (const Timeline::Bin& bin : timeline.bins()) total.add(bin);
  EXPECT_LE(timeline.bins().size(), 600U);
  EXPECT_EQ(total.arrivals[0], kSteps);
  EXPECT_EQ(total.gflops, kSteps + 8);
  EXPECT_EQ(total.watched, 24h);
  EXPECT_EQ(timeline.peak_gflops(), 9);
  EXPECT_EQ(timeline.shares().front().second, 18h);
}

}  // namespace
}  // namespace saccade::counting
