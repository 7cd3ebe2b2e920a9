#include "saccade/shots/histogram_log.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace saccade::shots {
namespace {

// Points along a line, whose medoid is their median.
TEST(HistogramLog, IsExactForOrdinaryShotsAndCloseForEndlessOnes) {
  constexpr int64_t kLag = 100;
  const std::vector<int64_t> starts{0, 301, 200'302, 200'403, 200'904};
  HistogramLog log(1, kLag);
  for (int64_t frame = 0; frame < starts.back(); ++frame) {
    const auto share = static_cast<float>(frame);
    if (std::ranges::count(starts, frame - kLag) > 0) log.mark();
    log.add(frame, &share);
  }
  const image::HistogramEngine engine(image::Device::kCpu, 1);
  EXPECT_EQ(log.medoid(starts[0], starts[1], engine), 150);
  EXPECT_NEAR(log.medoid(starts[1], starts[2], engine), 100'301, 300);
  EXPECT_EQ(log.medoid(starts[2], starts[3], engine), 200'352);
  EXPECT_EQ(log.medoid(starts[3], starts[4], engine), 200'653);
}

}  // namespace
}  // namespace saccade::shots
