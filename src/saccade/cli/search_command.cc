#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/pipeline_work.h"
#include "saccade/fleet/cluster/shard_search.h"
#include "saccade/library/pipeline/likeness.h"
#include "saccade/library/results.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

std::string notes_on(const library::Match& match) {
  constexpr double kNoticeable = 0.05;
  constexpr size_t kLongestSnippet = 72;
  const match::Comparison& comparison = match.comparison;
  std::vector<std::string> notes = comparison.flags;
  if (comparison.duplicate) notes.insert(notes.begin(), "duplicate");
  if (const double speed = comparison.longest().speed; std::abs(speed - 1) > kNoticeable)
    notes.push_back(std::format("{:.2f}x speed", speed));
  if (comparison.segments.size() > 1) notes.push_back(std::format("{} spans", comparison.segments.size()));
  if (!match.snippets.empty())
    notes.push_back(std::format("{}: \"{}\"", match.snippets.front().feature,
                                printable(match.snippets.front().text, kLongestSnippet)));
  return join(notes, ", ");
}

/// With a query, the search itself ends some way past the limit.
std::string note_on_limit(size_t shown, size_t more, bool has_query) {
  if (more == 0) return "";
  return std::format("These are the best {} of {}{} matches; --limit shows more\n", shown, has_query ? "at least " : "",
                     shown + more);
}

std::string summary_of(const library::SearchResults& results, bool has_query) {
  if (results.matches.empty() && !results.origin) return "No match\n";
  std::vector<output::Row> rows{{"score", "file", "at", "in the query", "notes"}};
  for (const library::Match& match : results.matches) {
    const match::Segment& segment = match.comparison.longest();
    rows.push_back({std::format("{:.2f}", match.score), shown(match.entry),
                    match.entry.location.duration > 0s ? span_text(segment.candidate) : "",
                    results.query_duration > 0s ? span_text(segment.query) : "", notes_on(match)});
  }
  for (output::Row& row : rows) {
    if (!has_query) row.erase(row.begin() + 3);
  }
  std::string text = results.matches.empty() ? "No match that is still there\n" : output::text_table(rows);
  text += note_on_limit(results.matches.size(), results.more, has_query);
  const std::optional<library::Entry>& origin = results.origin;
  if (origin && (origin->fields.contains("date") || results.matches.size() != 1)) {
    text += std::format("First seen on {}{}, as {}{}\n", day_text(*origin),
                        origin->fields.contains("date") ? "" : " (the file's date)", shown(*origin),
                        origin->text("page").empty() ? "" : ", at " + shown(origin->text("page")));
  }
  return text;
}

void search_servers(const LibraryArguments& arguments, bool json) {
  if (!arguments.by.empty() || arguments.no_aggregation)
    throw UsageError("--by and --no-aggregation need a library's folder");
  const std::vector<std::string_view> written = split(arguments.library, ",");
  net::Call search{
      .query = {{"mode", arguments.mode}, {"limit", std::to_string(arguments.limit)}, {"text", arguments.text}},
      .token = environment("SACCADE_TOKEN").value_or(""),
      .upload = arguments.input.video,
      .stop = &interruption()};
  for (const std::string& tag : tags_in(arguments)) search.query.emplace("tag", tag);
  Result result{cluster::search_shards(cluster::shard_urls({written.begin(), written.end()}), search, arguments.limit)};
  result.warnings = result.json.at("warnings");
  std::vector<output::Row> rows{{"score", "file", "at"}};
  for (const output::Json& match : result.json.at("matches")) {
    const TimeSpan span{Seconds(match.value("start", 0.0)), Seconds(match.value("end", 0.0))};
    rows.push_back({std::format("{:.2f}", match.value("score", 0.0)), printable(match.value("path", "")),
                    span.end > 0s ? span_text(span) : ""});
  }
  result.summary = rows.size() > 1 ? output::text_table(rows) : "No match\n";
  result.summary += note_on_limit(rows.size() - 1, result.json.at("more"), !search.upload.empty());
  print(std::move(result), json);
}

}  // namespace

void search_library(const LibraryArguments& arguments, bool json) {
  const std::string place = lower(arguments.library);
  if (place.starts_with("http://") || place.starts_with("https://")) return search_servers(arguments, json);
  library::SearchOptions options{
      static_cast<library::Mode>(std::ranges::find(library::kModeNames, arguments.mode) - library::kModeNames.begin()),
      tags_in(arguments), static_cast<size_t>(arguments.limit), !arguments.no_aggregation, arguments.text};
  library::Library library(arguments.library, context_for(arguments));
  if (!arguments.by.empty()) {
    pipeline::Runner runner = runner_for(arguments);
    options.likeness = pipeline::likeness_by(library, runner, arguments.by, arguments.input.video);
  }
  const std::string query = options.likeness ? "" : arguments.input.video;
  const library::SearchResults results = library::search(library, query, options);
  print({json_of(results), summary_of(results, !query.empty()), results.warnings}, json);
}

void list_plagiarism(const LibraryArguments& arguments, bool json) {
  library::Library library(arguments.library, context_for(arguments));
  const std::vector<library::Plagiarism> pairs = library::find_plagiarism(library, !arguments.no_aggregation);
  std::vector<output::Row> rows{{"score", "original", "by", "on", "copy", "by", "on"}};
  for (const auto& [original, copy, score] : pairs) {
    rows.push_back({std::format("{:.2f}", score), shown(original), shown(original.text("uploader")), day_text(original),
                    shown(copy), shown(copy.text("uploader")), day_text(copy)});
  }
  print({json_of(pairs),
         pairs.empty() ? "No plagiarism among the files whose sidecars give a date\n" : output::text_table(rows)},
        json);
}

}  // namespace saccade::cli
