#include "saccade/server/history.h"

#include "saccade/base/calendar.h"

namespace saccade::server {

using output::Json;

Json event_json(const live::CameraEvent& camera_event, std::optional<int64_t> id, bool has_snapshot) {
  Json json = id ? Json{{"id", *id}} : Json::object();
  json.update({{"time", output::rounded(camera_event.time)},
               {"clock", Calendar::of_unix_time().text(camera_event.time, true)},
               {"camera", camera_event.camera},
               {"event", camera_event.kind},
               {"alert", camera_event.is_alert()}});
  json.update(camera_event.details);
  json["snapshot"] = has_snapshot;
  return json;
}

Seconds watched_at(const std::vector<PlaceWatch>& watches, const live::Place& place, const std::string& label) {
  Seconds sum{};
  for (const auto& [where, classes, watched] : watches) {
    if (where == place && (label.empty() || !classes || std::ranges::count(*classes, label) > 0)) sum += watched;
  }
  return sum;
}

std::vector<Json> History::events(const EventFilter& filter) {
  std::string sql = "SELECT id, time, camera, kind, details, id IN (SELECT event FROM snapshots) FROM events WHERE 1";
  std::vector<store::Value> values;
  const auto where = [&](bool wanted, const char* condition, const store::Value& value) {
    if (!wanted) return;
    sql += std::format(" AND {} ?", condition);
    values.push_back(value);
  };
  // The plus keeps SQLite off an index that is worse than the other.
  where(!filter.camera.empty(), filter.kind.empty() ? "camera =" : "+camera =", filter.camera);
  where(!filter.kind.empty() && filter.kind != "alerts", "kind =", filter.kind);
  if (filter.kind == "alerts") sql += " AND alert = 1";
  where(filter.from.has_value(), "+time >=", filter.from.value_or(0s).count());
  where(filter.to.has_value(), "+time <", filter.to.value_or(0s).count());
  where(filter.after.has_value(), "id >", filter.after.value_or(0));
  where(filter.before.has_value(), "id <", filter.before.value_or(0));
  sql += std::format(" ORDER BY id {} LIMIT ?", filter.after ? "ASC" : "DESC");
  values.emplace_back(filter.limit);
  std::vector<Json> events;
  database_.run(sql, values, [&](const store::Row& row) {
    events.push_back(event_json({Seconds(row.real(1)), row.bytes(2), row.bytes(3), Json::parse(row.bytes(4))},
                                row.integer(0), row.integer(5) != 0));
  });
  return events;
}

std::string History::snapshot(int64_t event) {
  std::string jpeg;
  database_.run("SELECT jpeg FROM snapshots WHERE event = ?", {event},
                [&](const store::Row& row) { jpeg = row.bytes(0); });
  return jpeg;
}

std::optional<Seconds> History::watched_until(const std::string& camera) {
  std::optional<Seconds> time;
  database_.run("SELECT watched_until FROM cameras WHERE name = ?", {camera},
                [&](const store::Row& row) { time = Seconds(row.real(0)); });
  return time;
}

Counts History::counts(const std::string& camera, TimeSpan span) {
  Counts counts;
  database_.run("SELECT place, direction, class, count FROM counts WHERE camera = ? AND minute >= ? AND minute < ?",
                {camera, span.start.count(), span.end.count()},
                [&](const store::Row& row) { counts[{row.bytes(0), row.bytes(1), row.bytes(2)}] += row.integer(3); });
  return counts;
}

live::AnalysisTotals History::effort(const std::string& camera, TimeSpan span) {
  live::AnalysisTotals effort;
  database_.run(
      "SELECT sum(watched), sum(side_seconds), sum(rate_seconds), sum(analysed_frames), sum(latency) FROM minutes "
      "WHERE camera = ? AND minute >= ? AND minute < ?",
      {camera, span.start.count(), span.end.count()}, [&](const store::Row& row) {
        effort = {Seconds(row.real(0)), row.real(1), row.real(2), row.integer(3), Seconds(row.real(4))};
      });
  return effort;
}

std::vector<PlaceWatch> History::places(const std::string& camera, TimeSpan span) {
  std::vector<PlaceWatch> watches;
  // In the minute in which a place came or went, it was watched for no longer than it was there.
  database_.run(
      "SELECT name, kind, classes, (SELECT sum(iif(start <= minute AND coalesce(end >= minute + 60, 1), watched, "
      "  min(watched, min(coalesce(end, minute + 60), minute + 60) - max(start, minute)))) FROM minutes "
      "  WHERE camera = ?1 AND minute >= max(?2, start - 60) AND minute < min(?3, coalesce(end, ?3))) "
      "FROM places WHERE camera = ?1 AND start < ?3 AND coalesce(end > ?2, 1) ORDER BY rowid",
      {camera, span.start.count(), span.end.count()}, [&](const store::Row& row) {
        if (row.real(3) <= 0) return;
        watches.push_back({.place = {row.bytes(0), row.bytes(1)}, .watched = Seconds(row.real(3))});
        if (!row.bytes(2).empty()) watches.back().classes = Json::parse(row.bytes(2)).get<std::vector<std::string>>();
      });
  return watches;
}

bool History::knows(const std::string& camera) {
  return watched_until(camera) || database_.integer("SELECT 1 FROM events WHERE camera = ? LIMIT 1", {camera}) != 0;
}

std::vector<Gap> History::gaps(const std::string& camera, TimeSpan span, bool unwatched) {
  std::vector<Gap> gaps;
  const auto add = [&](Seconds start, Seconds end, std::string reason) {
    if (start < span.end) gaps.push_back({{std::max(start, span.start), std::min(end, span.end)}, std::move(reason)});
  };
  database_.run(
      "SELECT start, end, reason FROM gaps WHERE camera = ? AND end > ? AND start < ? ORDER BY end LIMIT 10000",
      {camera, span.start.count(), span.end.count()},
      [&](const store::Row& row) { add(Seconds(row.real(0)), Seconds(row.real(1)), row.bytes(2)); });
  if (const auto until = unwatched ? watched_until(camera) : std::nullopt) add(*until, span.end, "");
  return gaps;
}

}  // namespace saccade::server
