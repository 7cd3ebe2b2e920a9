#include "saccade/server/archive.h"

#include <set>

#include "saccade/base/text.h"

namespace saccade::server {
namespace {

constexpr int32_t kApplicationId = 0x53414331;  // "SAC1"
// Times are Unix seconds. A minute is named by its first second.
constexpr std::array kMigrations{
    R"(
CREATE TABLE events(id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, camera TEXT NOT NULL, kind TEXT NOT NULL,
                    alert INTEGER NOT NULL, details TEXT NOT NULL);
CREATE INDEX events_by_time ON events(time);
CREATE INDEX events_by_camera ON events(camera);
CREATE INDEX events_by_kind ON events(kind);
CREATE INDEX alerts ON events(alert) WHERE alert = 1;
CREATE TABLE snapshots(event INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);
CREATE TABLE counts(camera TEXT, minute INTEGER, place TEXT, direction TEXT, class TEXT, count INTEGER NOT NULL,
                    PRIMARY KEY(camera, minute, place, direction, class)) WITHOUT ROWID;
CREATE TABLE minutes(camera TEXT, minute INTEGER, watched REAL NOT NULL, side_seconds REAL NOT NULL,
                     rate_seconds REAL NOT NULL, analysed_frames INTEGER NOT NULL, latency REAL NOT NULL,
                     PRIMARY KEY(camera, minute)) WITHOUT ROWID;
CREATE TABLE gaps(camera TEXT NOT NULL, start REAL NOT NULL, end REAL NOT NULL, reason TEXT NOT NULL);
CREATE INDEX gaps_by_end ON gaps(camera, end);
CREATE TABLE cameras(name TEXT PRIMARY KEY, watched_until REAL NOT NULL);
)",
    // When each place was being counted, and which classes, as a JSON list. `end` is NULL while it still is.
    // Version 1 did not record this. Settings only change in a gap, so a place is taken to have been there from the
    // last such gap before its first count to the first after its last, for all classes (NULL).
    R"(
CREATE TABLE places(camera TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, classes TEXT, start REAL NOT NULL,
                    end REAL);
CREATE INDEX places_by_end ON places(camera, end);
WITH counted AS (
  SELECT camera, place, iif(direction != '', 'line', iif(place != '', 'zone', 'objects')) AS kind,
         min(minute) AS earliest, max(minute) AS latest FROM counts GROUP BY 1, 2, 3),
restarts AS (
  SELECT * FROM gaps
  WHERE reason NOT IN ('frames were dropped under overload', 'the camera sent no frames', 'the clock was changed'))
INSERT INTO places SELECT camera, place, kind, NULL,
  min(earliest, coalesce((SELECT max(end) FROM restarts WHERE camera = counted.camera AND end < earliest + 60),
                         (SELECT min(minute) FROM minutes WHERE camera = counted.camera), earliest)),
  max(latest + 60, (SELECT min(start) FROM restarts WHERE camera = counted.camera AND start >= latest))
FROM counted;
)"};

constexpr int64_t kPrunedAtOnce = 2000;

int64_t minute_of(Seconds time) { return std::chrono::floor<std::chrono::minutes>(time) / 1s; }

}  // namespace

live::Place CountKey::where() const {
  return {place, !direction.empty() ? "line" : place.empty() ? "objects" : "zone"};
}

std::optional<CountKey> CountKey::of(const live::CameraEvent& camera_event) {
  if (camera_event.kind != "crossing" && camera_event.kind != "enter" && camera_event.kind != "object")
    return std::nullopt;
  const output::Json& details = camera_event.details;
  return CountKey{details.value("place", ""), details.value("direction", ""), details.value("class", "")};
}

Archive::Archive(const Path& file) : database_(file, {kApplicationId, kMigrations}) {}

int64_t Archive::store(std::span<const live::CameraEvent> camera_events, std::span<const live::CoveredSpan> stretches) {
  std::optional<int64_t> bytes = std::exchange(snapshot_bytes_, std::nullopt);
  int64_t last = 0;
  database_.transact([&] {
    for (const live::CameraEvent& camera_event : camera_events) {
      insert(camera_event);
      if (bytes) *bytes += std::ssize(camera_event.snapshot);
    }
    for (const live::CoveredSpan& stretch : stretches) insert(stretch);
    last = database_.integer("SELECT seq FROM sqlite_sequence");
  });
  snapshot_bytes_ = bytes;
  return last;
}

void Archive::insert(const live::CameraEvent& camera_event) {
  const std::string details = output::json_line(camera_event.details);
  database_.run("INSERT INTO events VALUES(NULL, ?, ?, ?, ?, ?)",
                {camera_event.time.count(), camera_event.camera, camera_event.kind, camera_event.is_alert() ? 1L : 0L,
                 std::string_view(details).substr(0, details.size() - 1)});
  if (!camera_event.snapshot.empty())
    database_.run("INSERT INTO snapshots VALUES(last_insert_rowid(), ?)", {store::Blob{camera_event.snapshot}});
  if (const std::optional<CountKey> key = CountKey::of(camera_event)) {
    database_.run("INSERT INTO counts VALUES(?, ?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
                  {camera_event.camera, minute_of(camera_event.time), key->place, key->direction, key->label});
  }
}

// Before the camera's `watched_until` moves on, since that is when its old places ended.
void Archive::note_places(const live::CoveredSpan& stretch) {
  const std::string classes = std::string(trim(output::json_line(stretch.things->classes)));
  std::set<live::Place> added(stretch.things->places.begin(), stretch.things->places.end());
  std::vector<int64_t> ended;
  database_.run("SELECT rowid, name, kind, classes FROM places WHERE camera = ? AND end IS NULL", {stretch.camera},
                [&](const store::Row& row) {
                  if (row.bytes(3) != classes || added.erase({row.bytes(1), row.bytes(2)}) == 0)
                    ended.push_back(row.integer(0));
                });
  for (const int64_t row : ended) {
    database_.run(
        "UPDATE places SET end = coalesce((SELECT watched_until FROM cameras WHERE name = camera), start) WHERE rowid "
        "= ?",
        {row});
  }
  // The clock may have been set back.
  database_.run("UPDATE places SET start = ?2 WHERE camera = ?1 AND end IS NULL AND start > ?2",
                {stretch.camera, stretch.span.start.count()});
  for (const live::Place& place : added) {
    database_.run("INSERT INTO places VALUES(?, ?, ?, ?, ?, NULL)",
                  {stretch.camera, place.name, place.kind, classes, stretch.span.start.count()});
  }
}

void Archive::insert(const live::CoveredSpan& stretch) {
  note_places(stretch);
  if (!stretch.after_gap.empty()) {
    database_.run(
        "INSERT INTO gaps SELECT name, watched_until, ?2, ?3 FROM cameras WHERE name = ?1 AND watched_until < ?2",
        {stretch.camera, stretch.span.start.count(), stretch.after_gap});
  }
  database_.run("REPLACE INTO cameras VALUES(?, ?)", {stretch.camera, stretch.span.end.count()});
  const live::AnalysisTotals& effort = stretch.effort;
  database_.run(
      "INSERT INTO minutes VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET watched = watched + ?3, "
      "side_seconds = side_seconds + ?4, rate_seconds = rate_seconds + ?5, analysed_frames = analysed_frames + ?6, "
      "latency = latency + ?7",
      {stretch.camera, minute_of(stretch.span.start), effort.watched.count(), effort.side_seconds, effort.rate_seconds,
       effort.analysed_frames, effort.latency.count()});
}

bool Archive::prune(const Retention& keep, Seconds now) {
  std::optional<int64_t> bytes = std::exchange(snapshot_bytes_, std::nullopt);
  if (!bytes) bytes = database_.integer("SELECT sum(length(jpeg)) FROM snapshots");
  int64_t removed = 0;
  const auto forget_snapshot = [&](const store::Row& row) {
    *bytes -= row.integer(0);
    ++removed;
  };
  database_.transact([&] {
    const std::string old_events = "(SELECT id FROM events WHERE time < ? ORDER BY time LIMIT ?)";
    const std::vector<store::Value> values{(now - keep.events).count(), kPrunedAtOnce};
    database_.run("DELETE FROM snapshots WHERE event IN " + old_events + " RETURNING length(jpeg)", values,
                  forget_snapshot);
    database_.run("DELETE FROM events WHERE id IN " + old_events, values);
    removed = database_.integer("SELECT changes()");
    for (int64_t i = 0; i < kPrunedAtOnce && *bytes > keep.snapshot_bytes; ++i) {
      database_.run("DELETE FROM snapshots WHERE event = (SELECT min(event) FROM snapshots) RETURNING length(jpeg)", {},
                    forget_snapshot);
    }
    for (const auto& [table, time] :
         {std::pair{"counts", "minute"}, {"minutes", "minute"}, {"gaps", "end"}, {"places", "end"}}) {
      database_.run(std::format("DELETE FROM {} WHERE camera IN (SELECT name FROM cameras) AND {} < ?", table, time),
                    {minute_of(now - keep.counts)});
    }
  });
  snapshot_bytes_ = bytes;
  return removed >= kPrunedAtOnce;
}

}  // namespace saccade::server
