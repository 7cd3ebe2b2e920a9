#include "saccade/server/archive.h"

#include <gmock/gmock.h>

#include "saccade/base/calendar.h"
#include "saccade/server/backlog.h"
#include "saccade/server/volume_watch.h"
#include "saccade/testing/fixtures.h"

namespace saccade::server {
namespace {

using live::CameraEvent;
using live::CoveredSpan;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const CountKey kCars{"in", "forward", "car"};

CameraEvent crossing(Seconds time, std::string snapshot = "") {
  return {time, "a", "crossing", {{"place", "in"}, {"direction", "forward"}, {"class", "car"}}, std::move(snapshot)};
}

const live::Place kIn{"in", "line"}, kOut{"out", "line"};

CoveredSpan watched(Seconds start, Seconds length, std::string after_gap = "",
                    const live::CountedThings& things = {{kIn}, {"car"}}) {
  return {"a", {start, start + length}, {.watched = length},
          {},  std::move(after_gap),    std::make_shared<live::CountedThings>(things)};
}

class ArchiveTest : public ::testing::Test {
 protected:
  testing::Scratch folder_;
  Archive archive_{folder_ / "a.db"};
  History history_{folder_ / "a.db"};
};

TEST_F(ArchiveTest, TellsNoDataFromNoTraffic) {
  archive_.store(std::vector{crossing(70s), crossing(75s)},
                 std::vector{watched(60s, 30s, "new"), watched(180s, 60s, "it was down")});
  EXPECT_EQ(history_.counts("a", {60s, 120s}), (Counts{{kCars, 2}}));
  EXPECT_EQ(history_.effort("a", {120s, 180s}).watched, 0s);
  EXPECT_EQ(history_.effort("a", {180s, 240s}).watched, 60s);
  const std::vector<Gap> gaps = history_.gaps("a", {0s, 600s}, true);
  ASSERT_EQ(gaps.size(), 2U);
  EXPECT_TRUE(gaps[0].span.start == 90s && gaps[0].span.end == 180s && gaps[0].reason == "it was down");
  EXPECT_TRUE(gaps[1].span.start == 240s && gaps[1].span.end == 600s);
}

TEST_F(ArchiveTest, APlaceOrClassIsWatchedOnlyWhileItIsSetUp) {
  const live::CountedThings later{{kOut}, {"bus", "car"}};
  archive_.store({}, std::vector{watched(0s, 60s), watched(60s, 20s), watched(90s, 30s, "changed", later),
                                 watched(120s, 60s, "", later), watched(180s, 60s, "changed", {{kIn}, {"bus"}})});
  const auto by_minute = [&](const live::Place& place, const std::string& label) {
    std::vector<double> seconds;
    for (Seconds start = 0s; start < 300s; start += 60s)
      seconds.push_back(watched_at(history_.places("a", {start, start + 60s}), place, label).count());
    return seconds;
  };
  EXPECT_THAT(by_minute(kIn, ""), ElementsAre(60, 20, 0, 60, 0));
  EXPECT_THAT(by_minute(kIn, "car"), ElementsAre(60, 20, 0, 0, 0));
  EXPECT_THAT(by_minute(kOut, "bus"), ElementsAre(0, 30, 60, 0, 0));
  EXPECT_THAT(by_minute({"in", "zone"}, ""), ::testing::Each(0));
  EXPECT_EQ(watched_at(history_.places("a", {0s, 1h}), kIn), 140s);
}

TEST_F(ArchiveTest, APlaceIsStillWatchedAfterTheClockIsSetBack) {
  archive_.store({}, std::vector{watched(600s, 60s), watched(60s, 60s, "the clock was changed")});
  EXPECT_EQ(watched_at(history_.places("a", {60s, 120s}), kIn), 60s);
}

TEST_F(ArchiveTest, ForgetsSnapshotsThenEventsThenCounts) {
  archive_.store(std::vector{crossing(0h, "old"), crossing(10h, "new")}, std::vector{watched(0h, 60s)});
  Retention keep{.events = 24h, .counts = 48h, .snapshot_bytes = 4};
  archive_.prune(keep, 11h);
  EXPECT_EQ(history_.snapshot(1) + history_.snapshot(2), "new");
  EXPECT_EQ(history_.events({}).size(), 2U);
  archive_.prune(keep, 40h);
  EXPECT_TRUE(history_.events({}).empty() && history_.snapshot(2).empty());
  EXPECT_EQ(history_.counts("a", {0s, 99h}).at(kCars), 2);
  archive_.prune(keep, 50h);
  EXPECT_EQ(history_.counts("a", {0s, 99h}).at(kCars), 1);
  EXPECT_EQ(archive_.store(std::vector{crossing(50h)}, {}), 3) << "an id is never given twice";
}

TEST_F(ArchiveTest, VolumeIsJudgedByTheSameLocalTimeOnEarlierDays) {
  const testing::ScopedVariable zone("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
  const events::Site site = events::parse_site({.lines = {"in=0,0,1,1", "new=0,1,1,0"}});
  const auto morning = [&](int day, int cars, int minutes = 15) {
    const Seconds start =
        Calendar::parse(std::format("2026-03-{} 08:00", day)).start();  // the clocks change on the 29th
    for (int i = 0; i < minutes; ++i) archive_.store({}, std::vector{watched(start + i * 1min, 1min)});
    archive_.store(std::vector(cars, crossing(start)), {});
    const std::vector<CameraEvent> alerts = check_volume(history_, "a", site, {start, start + 15min});
    return alerts.empty() ? "" : alerts[0].details.value("message", "");
  };
  EXPECT_EQ(morning(25, 100) + morning(26, 300) + morning(27, 110) + morning(28, 90), "");
  EXPECT_EQ(morning(29, 0, 3), "") << "a camera that was down says nothing about the road";
  EXPECT_EQ(morning(30, 0), "0 at in in 15 minutes, where about 105 is usual");
  EXPECT_EQ(morning(31, 120), "");
}

TEST(Archive, OpensVersionOne) {
  const testing::Scratch folder;
  std::filesystem::copy_file(SACCADE_SAMPLE_ARCHIVE, folder / "a.db");
  const Archive archive(folder / "a.db");
  History history(folder / "a.db");
  EXPECT_THAT(history.events({.kind = "alerts"}).at(0).dump(),
              HasSubstr(R"("event":"down","alert":true,"message":"why")"));
  EXPECT_EQ(history.snapshot(1), "jpeg");
  EXPECT_EQ(history.counts("a", {0s, 1h}), (Counts{{kCars, 1}}));
  EXPECT_EQ(history.effort("a", {0s, 1h}).watched, 30s);
  EXPECT_EQ(history.gaps("a", {0s, 1h}, false).at(0).reason, "why");
}

TEST(Archive, VersionOnesPlacesLastFromTheRestartBeforeTheirCountsToTheOneAfter) {
  const testing::Scratch folder;
  std::filesystem::copy_file(SACCADE_SAMPLE_ARCHIVE, folder / "a.db");
  {
    constexpr std::array kAlreadyApplied{""};
    store::Database old(folder / "a.db", {0x53414331, kAlreadyApplied});
    for (int64_t minute = 0; minute < 9; ++minute)
      old.run("INSERT INTO minutes VALUES('b', ?, 60, 0, 0, 0, 0)", {60 * minute});
    old.run("INSERT INTO cameras VALUES('b', 540)");
    old.run(
        "INSERT INTO gaps VALUES('b', 180, 180, 'its settings were changed'), "
        "('b', 240, 240, 'the camera sent no frames'), ('b', 420, 420, 'the server was not running')");
    old.run(
        "INSERT INTO counts VALUES('b', 300, 'out', 'forward', 'car', 1), ('b', 60, 'in', 'forward', 'car', 1), "
        "('b', 480, 'in', 'backward', 'car', 1)");
  }
  Archive archive(folder / "a.db");
  CoveredSpan next = watched(600s, 60s, "upgraded", {{kOut}, {"car"}});
  next.camera = "b";
  archive.store({}, std::vector{next});
  History history(folder / "a.db");
  const auto timeline = [&](const live::Place& place) {
    std::string marks;
    for (Seconds start = 0s; start < 660s; start += 60s)
      marks += watched_at(history.places("b", {start, start + 60s}), place, "car") > 0s ? '#' : '.';
    return marks;
  };
  EXPECT_EQ(timeline(kIn), "#########..");
  EXPECT_EQ(timeline(kOut), "...####...#");
}

TEST(Backlog, StaysBoundedAndOwnsUpToWhatItLost) {
  Backlog backlog(10);
  for (int second = 0; second < 120; ++second) backlog.add(watched(second * 1s, 1s));
  EXPECT_EQ(backlog.stretches().size(), 2U);
  for (int i = 0; i < 20; ++i) backlog.add(crossing(120s));
  backlog.add(watched(120s, 1s));
  EXPECT_EQ(backlog.lost_events(), 12);
  backlog.clear();
  backlog.add(watched(121s, 1s));
  EXPECT_EQ(backlog.stretches().at(0).after_gap, "results could not be stored");
}

}  // namespace
}  // namespace saccade::server
