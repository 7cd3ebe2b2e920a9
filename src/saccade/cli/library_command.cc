#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/library_text.h"
#include "saccade/library/features.h"
#include "saccade/library/results.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

Result description_of(library::Library& library, const std::string& file) {
  store::Database& database = library.database();
  const std::optional<library::Location> location = library::location_at(database, library::resolved(file));
  if (!location) throw Error("{}: is not in the library", file);
  constexpr size_t kLongestValue = 400;
  library::Entry entry = library::Entry::of(database, *location);
  entry.fields.merge(library::read_features(database, location->id, true));
  Result result{json_of(entry)};
  std::vector<output::Row> rows{{"field", "type", "version", "value"}};
  for (const auto& [name, field] : entry.fields) {
    result.json["fields"][name] = {{"type", field.type()}, {"version", field.version}, {"value", field.json()}};
    rows.push_back(
        {name, field.type(), shown(field.version), printable(trim(output::json_line(field.json())), kLongestValue)});
  }
  const size_t keyframes =
      library::read_view(database, library::main_view_of(database, location->resource)).view.keyframes.size();
  const std::string version = library.setting("keyframes.version");
  result.json["fields"]["keyframes"] = {{"type", "vector"}, {"version", version}, {"count", keyframes}};
  rows.push_back({"keyframes", "vector", version, count_text(keyframes, "vector")});
  result.summary = shown(entry) + "\n" + output::text_table(rows);

  result.json["comparable"] = output::Json::array();
  for (const auto [resource, score] : library::comparables_of(database, location->resource)) {
    for (const library::Entry& other : library::entries_of(database, resource)) {
      if (other.location.id == location->id) continue;
      result.json["comparable"].push_back(
          {{"path", other.location.path.string()}, {"score", output::rounded(score, 3)}});
      result.summary += std::format("Comparable, at {:.2f}: {}\n", score, shown(other));
    }
  }
  return result;
}

std::string summary_of(const library::Summary& summary, const std::string& folder) {
  std::string text = std::format(
      "{}: {} ({}) and {}, in {}\n{}, with {} by {}\n", folder, count_text(summary.videos, "video"),
      clock_text(summary.duration), count_text(summary.pictures, "picture"), count_text(summary.files, "file"),
      bytes_text(summary.bytes), count_text(summary.keyframes, "keyframe"), summary.descriptor);
  if (summary.unfinished > 0) text += std::format("Only skimmed so far: {}\n", count_text(summary.unfinished, "video"));
  if (!summary.face_model.empty())
    text += std::format("{} by {}\n", count_text(summary.faces, "face"), summary.face_model);
  if (summary.moved_aside > 0) text += std::format("Moved aside: {}\n", count_text(summary.moved_aside, "file"));
  constexpr size_t kMostRoots = 10;
  for (const Path& root : std::span(summary.roots).first(std::min(kMostRoots, summary.roots.size())))
    text += std::format("From {}\n", shown(root));
  if (summary.roots.size() > kMostRoots)
    text += std::format("From {} more places\n", summary.roots.size() - kMostRoots);
  std::string tags;
  for (const auto& [tag, count] : summary.tags)
    tags += std::format("{} {} ({})", tags.empty() ? "Tags:" : ",", shown(tag), count);
  return tags.empty() ? text : text + tags + "\n";
}

}  // namespace

void describe_library(const LibraryArguments& arguments, bool json) {
  library::Library library(arguments.library, context_for(arguments));
  if (!arguments.input.video.empty()) return print(description_of(library, arguments.input.video), json);
  const library::Summary summary = library::summarise(library);
  print({json_of(summary), summary_of(summary, printable_line(arguments.library))}, json);
}

void check_library(const LibraryArguments& arguments, bool json) {
  using enum library::Presence;
  library::Library library(arguments.library, context_for(arguments));
  library::CheckReport report = library::check(library);
  Result result{
      {{"ok", report.faults.empty()}, {"files", report.files}, {"mended", report.mended}, {"faults", report.faults}}};
  for (const library::Presence presence : {kChanged, kOffline, kVanished}) {
    const char* const state = library::kPresenceNames[static_cast<size_t>(presence)];
    result.json[state] = std::vector<std::string>(report.absent[presence].begin(), report.absent[presence].end());
    for (const Path& path : report.absent[presence]) result.summary += std::format("{}: {}\n", state, shown(path));
  }
  for (const std::string& line : report.mended) result.summary += std::format("mended: {}\n", printable_line(line));
  for (const std::string& line : report.faults) result.summary += std::format("damaged: {}\n", printable_line(line));
  if (report.faults.empty())
    result.summary +=
        std::format("{}: is sound, with {}\n", printable_line(arguments.library), count_text(report.files, "file"));
  print(std::move(result), json);
  if (!report.faults.empty())
    throw Error("{}: its database is damaged; restore it from a backup, or add the files to a new library",
                arguments.library);
}

void remove_from_library(const LibraryArguments& arguments, bool json) {
  if (arguments.paths.empty() && !arguments.missing)
    throw UsageError("name the files or folders to forget, or give --missing");
  library::Library library(arguments.library, context_for(arguments));
  const int removed =
      library::remove_files(library, {arguments.paths.begin(), arguments.paths.end()}, arguments.missing);
  print({{{"removed", removed}},
         std::format("Forgot {}{}\n", count_text(removed, "file"),
                     arguments.missing ? "" : ". Any that lie in an added folder come back with its next add.")},
        json);
}

void mark_in_library(const LibraryArguments& arguments, bool json) {
  library::Library library(arguments.library, context_for(arguments));
  library::mark_not_same(library, arguments.paths.at(0), arguments.paths.at(1), !arguments.undo);
  print({{{"not_same", !arguments.undo}},
         arguments.undo ? "The two may match again\n" : "The two will not match again\n"},
        json);
}

}  // namespace saccade::cli
