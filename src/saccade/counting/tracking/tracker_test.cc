#include "saccade/counting/tracking/tracker.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <set>

#include "saccade/counting/tracking/trails.h"

namespace saccade::tracking {
namespace {

using Detections = std::vector<Detection>;

std::vector<Observation> track(double rate, Seconds duration, const std::function<Detections(double time)>& detect) {
  Tracker tracker({2000, 1000}, 0.5);
  std::vector<Observation> all;
  for (int frame = 0; frame < duration.count() * rate; ++frame) {
    const TrackUpdate update = tracker.update({Seconds(frame / rate), frame}, detect(frame / rate));
    all.insert(all.end(), update.observations.begin(), update.observations.end());
  }
  return all;
}

size_t identities(const std::vector<Observation>& observations) {
  std::set<TrackId> ids;
  for (const Observation& observation : observations) ids.insert(observation.track);
  return ids.size();
}

Detection at(double x, double y, double score = 0.9) { return {Box::around({x, y}, 50, 50), score}; }

TEST(Tracker, HoldsOnWhenBoxesNoLongerOverlap) {
  for (const double rate : {30, 5, 2, 1}) {
    const auto observations =
        track(rate, 10s, [](double t) { return Detections{at(100 + 150 * t, 300), at(1900 - 150 * t, 700)}; });
    EXPECT_EQ(identities(observations), 2U) << rate;
    EXPECT_EQ(observations.size(), 20 * rate);  // the first ones too
    for (const Observation& seen : observations) EXPECT_EQ(seen.box.centre().y, seen.track == 1 ? 300 : 700);
  }
}

TEST(Tracker, KeepsIdentitiesWherePathsCross) {
  const auto observations =
      track(5, 10s, [](double t) { return Detections{at(500 + 100 * t, 500), at(1500 - 100 * t, 510)}; });
  for (const Observation& seen : observations) EXPECT_EQ(seen.box.centre().y, seen.track == 1 ? 500 : 510);
}

TEST(Tracker, BridgesOcclusionAndWeakDetections) {
  const auto observations = track(10, 8s, [](double t) {
    return t > 2 && t < 3 ? Detections{} : Detections{at(100 + 60 * t, 300, t > 5 ? 0.2 : 0.9)};
  });
  EXPECT_EQ(identities(observations), 1U);
  EXPECT_GT(observations.back().at.time, 7.8s);
}

TEST(Tracker, IgnoresFlickersAndWhatIsOnlyEverWeak) {
  EXPECT_TRUE(track(10, 5s, [](double t) {
                return t == 2 ? Detections{at(900, 900), at(100, 100, 0.3)} : Detections{at(100, 100, 0.3)};
              }).empty());
}

TEST(Tracker, RemembersAParkedCarThatIsHiddenForLong) {
  EXPECT_EQ(
      identities(track(5, 60s, [](double t) { return t > 10 && t < 40 ? Detections{} : Detections{at(500, 500)}; })),
      1U);
}

TEST(Tracker, IgnoresAPostThatIsConfidentlyTakenForAPersonNowAndThen) {
  EXPECT_TRUE(track(25, 20s, [](double t) {
                return std::fmod(t, 0.6) < 0.19 ? Detections{at(900, 900, 0.99)} : Detections{};
              }).empty());
}

TEST(Tracker, RejoinsACarThatABusHidesForFourSeconds) {
  const auto observations = track(5, 12s, [](double t) {
    Detections seen{{Box::around({700, 480}, 400, 200), 0.9}};
    if (const double x = 200 + 80 * t; x < 540 || x > 860) seen.push_back({Box::around({x, 385}, 50, 50), 0.9});
    return seen;
  });
  EXPECT_EQ(identities(observations), 2U);
}

TEST(Tracker, TakesSwayOutAndPutsItBackInItsBoxes) {
  Tracker tracker({2000, 1000}, 0.5);
  std::vector<Observation> all;
  for (int frame = 0; frame < 30; ++frame) {
    const Point sway{0, frame % 2 * 60.0};
    std::ranges::copy(tracker.update({frame * 0.2s, frame, sway}, Detections{at(500, 500 + sway.y)}).observations,
                      std::back_inserter(all));
  }
  ASSERT_EQ(all.size(), 30U);
  EXPECT_EQ(identities(all), 1U);
  EXPECT_EQ(all.back().box.centre().y, 560);
  EXPECT_EQ(all.back().steady_box().centre().y, 500);
}

TEST(Tracker, ABlobIsACarOnlyOnThePathOfCars) {
  const auto observations = track(5, 16s, [](double t) {
    Detection passing = at(100 + 200 * std::fmod(t, 8), 300), astray = at(100 + 200 * std::fmod(t, 8), 800);
    passing.label = t < 8 ? 3 : kUnknownLabel;
    astray.label = kUnknownLabel;
    return Detections{passing, astray};
  });
  EXPECT_EQ(identities(observations), 2U);
  for (const Observation& seen : observations)
    EXPECT_EQ(std::pair(seen.label, seen.box.centre().y), std::pair(3, 300.0));
}

TEST(Tracker, IsInDoubtOnlyWhereTwoDetectionsFitAlike) {
  Tracker tracker({2000, 1000}, 0.5);
  for (int frame = 0; frame < 8; ++frame) tracker.update({frame * 0.2s, frame}, Detections{at(100 + 20 * frame, 300)});
  EXPECT_TRUE(tracker.in_doubt({1.8s, 9}, Detections{at(280, 300), at(900, 300)}).empty());
  EXPECT_EQ(tracker.in_doubt({1.8s, 9}, Detections{at(280, 285), at(280, 315)}).size(), 1U);
}

TEST(ClassVote, NearViewsDecideAndFamiliesComeFirst) {
  ClassVote vote;
  const auto see = [&](int times, int label, int family, double size) {
    while (times-- > 0) vote.add({Box::around({}, size, size), 0.9, label, family}, true);
  };
  see(6, 3, 7, 15);
  see(2, 5, 7, 60);
  EXPECT_EQ(vote.label(), 5);
  see(3, 0, 0, 60);
  EXPECT_EQ(vote.label(), 5);
}

TEST(Tracker, FollowsFiveHundredObjects) {
  const auto observations = track(5, 4s, [](double t) {
    Detections crowd;
    for (int i = 0; i < 500; ++i) crowd.push_back(at(50 + i % 30 * 60 + 20 * t, 40 + (i - i % 30) * 1.9));
    return crowd;
  });
  EXPECT_EQ(identities(observations), 500U);
}

TEST(Tracker, KeepsIdentitiesInAFullFrameOfOverlappingBoxes) {
  const auto observations = track(10, 1s, [](double t) {
    Detections crowd;
    for (int i = 0; i < 2000; ++i) crowd.push_back(at(50 + i % 60 * 30 + 20 * t, 40 + (i - i % 60) * 0.45));
    return crowd;
  });
  EXPECT_EQ(identities(observations), 2000U);
  EXPECT_EQ(observations.size(), 20000U);
}

TEST(Trails, FillsTheFramesBetweenSightings) {
  Trails trails;
  trails.add({{1s, 10}, {{1, {1s, 10}, {0, 0, 10, 10}}}});
  trails.add({{2s, 20}, {{1, {2s, 20}, {100, 0, 110, 10}}}});
  std::vector<int64_t> estimated;
  Trails(trails).release(13, [&](const Observation& seen) {
    if (seen.estimated) estimated.push_back(seen.at.frame);
  });
  EXPECT_EQ(estimated, (std::vector<int64_t>{11, 12}));
  EXPECT_TRUE(trails.in_frame(9).empty());
  EXPECT_EQ(trails.in_frame(15).at(0).box, (Box{50, 0, 60, 10}));
  EXPECT_EQ(trails.in_frame(20).size(), 1U);
  EXPECT_TRUE(trails.in_frame(21).empty());
}

}  // namespace
}  // namespace saccade::tracking
