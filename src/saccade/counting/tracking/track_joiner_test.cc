#include "saccade/counting/tracking/track_joiner.h"

#include <gmock/gmock.h>

#include <set>

namespace saccade::tracking {
namespace {

constexpr Box kParkedCar{300, 0, 340, 40};

Observation driving(TrackId id, double lane, Seconds time) {
  return {id, {time}, Box{0, 0, 40, 40}.moved({30 * time.count(), 60 * lane})};
}

TEST(TrackJoiner, CarriesTracksOverASeamOnceEach) {
  TrackJoiner joiner;
  std::map<TrackId, std::vector<Observation>> trails;
  std::set<TrackId> ended;
  const auto take = [&](const TrackUpdate& update, std::span<const Detection> detections) {
    const TrackUpdate joined = joiner.join(update, detections);
    for (const Observation& seen : joined.observations) trails[seen.track].push_back(seen);
    ended.insert(joined.ended.begin(), joined.ended.end());
  };
  // The first part has a car that goes on, one that the second part lacks, and a parked one.
  for (Seconds time{}; time < 5s; time += 0.25s)
    take({{time}, {driving(1, 1, time), driving(2, 2, time), {3, {time}, kParkedCar}}}, {});
  // The second looks at other moments, has a car that the first lacked, and sees the parked one only weakly.
  std::vector<TrackUpdate> later;
  for (Seconds time = 3.125s; time < 30s; time += 0.25s)
    later.push_back({{time}, {driving(1, 3, time), driving(2, 1, time)}});
  joiner.begin_part(5s, later);
  for (const TrackUpdate& update : std::span(later).subspan(8)) take(update, std::array{Detection{kParkedCar, 0.3}});

  ASSERT_EQ(trails.size(), 4U);
  EXPECT_THAT(ended, ::testing::ElementsAre(2));
  EXPECT_THAT(joiner.finish(), ::testing::UnorderedElementsAre(1, 3, 4));
  EXPECT_EQ(trails[1].back().box, later.back().observations[1].box);
  EXPECT_EQ(trails[3].back().at.time, later.back().at.time);
  EXPECT_EQ(trails[4].front().at.time, 3.125s);
  EXPECT_TRUE(
      std::ranges::is_sorted(trails[1], std::less_equal(), [](const Observation& seen) { return seen.at.time; }));
}

}  // namespace
}  // namespace saccade::tracking
