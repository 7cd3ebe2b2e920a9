#include "saccade/media/live_timeline.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace saccade::media {
namespace {

using Stamper = std::function<std::optional<Seconds>(Seconds)>;

/// A minute at 25 fps. Gives the worst error in the spacing of the frames from `from` on.
Seconds worst_step(const Stamper& stamp, Seconds from,
                   const std::function<Seconds(Seconds)>& arrival = std::identity()) {
  LiveTimeline timeline;
  Seconds latest{};
  Seconds worst{};
  for (int frame = 0; frame < 1500; ++frame) {
    const Seconds truth = frame * 40ms;
    const Seconds time = timeline.place(stamp(truth), arrival(truth), true);
    if (truth > from) worst = std::max<Seconds>(worst, std::chrono::abs(time - latest - 40ms));
    latest = time;
  }
  return worst;
}

TEST(LiveTimeline, KeepsGoodStampsThroughStallsAndBursts) {
  const auto good = [](Seconds time) { return time + 1000s; };
  EXPECT_LT(worst_step(good, 0s, [](Seconds time) { return time > 20s && time < 28s ? 28s : time; }), 1ms);
  EXPECT_LT(worst_step(good, 0s, [](Seconds time) { return std::max(std::ceil(time / 6s), 3.0) * 6s; }), 1ms);
}

TEST(LiveTimeline, GoesByArrivalWhereStampsAreMissingRepeatOrJump) {
  EXPECT_LT(worst_step([](Seconds) { return std::nullopt; }, 0s), 1ms);
  EXPECT_LT(worst_step([](Seconds) { return 7s; }, 0s), 1ms);
  for (const Seconds jump : {-3600s, -5s, 5s, 86400s})
    EXPECT_LT(worst_step([&](Seconds time) { return time < 30s ? time : time + jump; }, 0s), 1ms) << jump;
}

TEST(LiveTimeline, CorrectsAClockThatRunsAtAWrongPace) {
  for (const double pace : {0.2, 0.5, 2.0, 10.0})
    EXPECT_LT(worst_step([&](Seconds time) { return pace * time; }, 25s), 1ms) << pace;
}

TEST(LiveTimeline, LetsBFramesComeEarly) {
  LiveTimeline timeline;
  timeline.place(10s, 0s, false);
  EXPECT_NEAR(timeline.place(10.12s, 0.04s, true).count(), 0.12, 1e-6);
  EXPECT_NEAR(timeline.place(10.04s, 0.08s, true).count(), 0.04, 1e-6);
}

}  // namespace
}  // namespace saccade::media
