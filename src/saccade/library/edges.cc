#include "saccade/library/edges.h"

namespace saccade::library {

TimeSpan extent(const match::Comparison& comparison, match::Side side) {
  TimeSpan all{Seconds::max(), 0s};
  for (const match::Segment& segment : comparison.segments) {
    const TimeSpan span = side == match::Side::kQuery ? segment.query : segment.candidate;
    all = {std::min(all.start, span.start), std::max(all.end, span.end)};
  }
  return all;
}

void write_edges(store::Database& database, int64_t resource, std::span<const Hit> hits) {
  for (const auto& [other, comparison, turns, location] : hits) {
    // An edited picture has an origin. Two talks on one template have not.
    const bool doubtful = comparison.has("still") || (comparison.has("differs") && other.duration > 0s);
    if (comparison.misleading || doubtful ||
        database.integer("SELECT finished FROM resources WHERE id = ?", {other.id}) == 0)
      continue;
    const auto write = [&](int64_t source, int64_t target, double cover, TimeSpan span, const match::Warp& warp) {
      database.run("INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   {source, target, comparison.similarity, cover, milliseconds_in(span.start),
                    milliseconds_in(span.end), int64_t{comparison.duplicate}, warp.overlap().area()});
    };
    const match::Warp& warp = comparison.longest().warp;
    write(resource, other.id, comparison.query_cover, extent(comparison, match::Side::kQuery), warp.inverse());
    write(other.id, resource, comparison.candidate_cover, extent(comparison, match::Side::kCandidate), warp);
  }
}

std::vector<Edge> edges_from(store::Database& database, int64_t source) {
  std::vector<Edge> edges;
  database.run(
      "SELECT out.target, out.similarity, out.cover, back.cover, out.start_ms, out.end_ms, out.duplicate, out.area, "
      "back.area FROM edges AS out JOIN edges AS back ON back.source = out.target AND back.target = out.source WHERE "
      "out.source = ?",
      {source}, [&](const store::Row& row) {
        edges.push_back({source,
                         row.integer(0),
                         row.real(1),
                         row.real(2),
                         row.real(3),
                         {row.integer(4) * 1ms, row.integer(5) * 1ms},
                         row.integer(6) != 0,
                         row.real(7),
                         row.real(8)});
      });
  std::ranges::stable_sort(edges, std::greater(), &Edge::weight);
  return edges;
}

std::vector<int64_t> related_resources(store::Database& database) {
  std::vector<int64_t> resources;
  database.run("SELECT source FROM edges UNION SELECT resource FROM locations GROUP BY resource HAVING count(*) > 1",
               {}, [&](const store::Row& row) { resources.push_back(row.integer(0)); });
  return resources;
}

}  // namespace saccade::library
