#include "saccade/media/timeline.h"

#include <gmock/gmock.h>

#include <random>

namespace saccade::media {
namespace {

using ::testing::ElementsAre;

std::vector<double> mended(const std::vector<double>& stamps, bool reordered = false) {
  PacketTimeline timeline(1s, 100s);
  std::vector<double> times(stamps.size());
  std::ranges::transform(stamps, times.begin(),
                         [&](double stamp) { return stamp + timeline.place(Seconds(stamp), reordered).shift.count(); });
  return times;
}

TEST(PacketTimeline, StartsAtZeroAndKeepsRealGaps) {
  EXPECT_THAT(mended({500, 501, 520, 521}), ElementsAre(0, 1, 20, 21));
}

TEST(PacketTimeline, SplicesJumpsEitherWay) {
  EXPECT_THAT(mended({10, 11, 5000, 5001, 3, 4}), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(PacketTimeline, SpreadsRepeatsWithoutStretchingTime) {
  EXPECT_THAT(mended({0, 0, 2, 2, 4, 4}), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(mended({7, 7, 7}), ElementsAre(0, 1, 2));
}

TEST(PacketTimeline, LeavesReorderedFramesInPlace) {
  EXPECT_THAT(mended({0, 4, 2, 1, 3, 9005, 9009, 9007}, true), ElementsAre(0, 4, 2, 1, 3, 5, 9, 7));
}

TEST(FrameClock, AlwaysRisesFromZero) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    FrameClock clock;
    Seconds last = -1s;
    for (int frame = 0; frame < 50; ++frame) {
      const auto stamp = random() % 4 == 0 ? std::nullopt : std::optional(Seconds(frame + random() % 7));
      const Seconds time = clock.next(stamp, 1s);
      ASSERT_TRUE(frame == 0 ? time == 0s : time > last);
      last = time;
    }
    EXPECT_FALSE(clock.trusted());
  }
}

}  // namespace
}  // namespace saccade::media
