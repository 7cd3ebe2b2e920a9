#include "saccade/library/results.h"

#include <format>

#include "saccade/library/features.h"
#include "saccade/output/table.h"

namespace saccade::library {
namespace {

using output::Json;
using output::rounded;

Json span_json(const match::Segment& segment) {
  return {{"start", rounded(segment.candidate.start)},
          {"end", rounded(segment.candidate.end)},
          {"query_start", rounded(segment.query.start)},
          {"query_end", rounded(segment.query.end)},
          {"speed", rounded(segment.speed, 2)}};
}

Json match_json(const Match& match) {
  const match::Comparison& comparison = match.comparison;
  const Aggregate& all = match.aggregate;
  Json json{{"path", match.entry.location.path.string()}, {"score", rounded(match.score, 3)}};
  json.update(span_json(comparison.longest()));
  json.update({{"similarity", rounded(comparison.similarity, 3)},
               {"query_cover", rounded(comparison.query_cover, 3)},
               {"cover", rounded(comparison.candidate_cover, 3)},
               {"duplicate", comparison.duplicate},
               {"flags", comparison.flags},
               {"spans", Json::array()}});
  for (const match::Segment& segment : comparison.segments) json["spans"].push_back(span_json(segment));
  json["quotes"] = Json::array();
  for (const auto& [feature, text, score, span] : match.snippets) {
    json["quotes"].push_back({{"feature", feature},
                              {"text", text},
                              {"score", rounded(score, 3)},
                              {"start", rounded(span.start)},
                              {"end", rounded(span.end)}});
  }
  json.update(json_of(match.entry));
  json["group"] = {{"files", all.files},
                   {"likes", std::llround(all.likes)},
                   {"clarity", std::lround(all.clarity)},
                   {"pages", all.pages},
                   {"tags", all.tags},
                   {"origin", all.origin.location.path.string()},
                   {"first_seen", date_text(all.origin.date())}};
  return json;
}

Json verdict_json(const Verdict& verdict) {
  const Relation& relation = verdict.relation;
  Json moments = Json::array(), along = Json::array();
  for (const auto& [time, kept_time, what] : relation.moments)
    moments.push_back({{"time", rounded(time)}, {"kept_time", rounded(kept_time)}, {"what", what}});
  for (const auto& [companion, equal] : verdict.along) along.push_back(companion.string());
  return {{"action", Verdict::kActionNames[static_cast<size_t>(verdict.action)]},
          {"held_by", verdict.holder ? Json(verdict.holder->path.string()) : Json()},
          {"same_bytes_as", verdict.same_bytes_as.empty() ? Json() : Json(verdict.same_bytes_as.string())},
          {"obstacles", verdict.obstacles},
          {"differences", verdict.differences},
          {"version", relation.version},
          {"derived", relation.derived},
          {"lesser", relation.lesser},
          {"lead", rounded(relation.lead)},
          {"moments", moments},
          {"along", along}};
}

}  // namespace

std::string date_text(Seconds unix_time) {
  return std::format("{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::floor<std::chrono::seconds>(unix_time)));
}

Json json_of(const Entry& entry) {
  const Location& location = entry.location;
  Json json{{"path", location.path.string()},
            {"id", location.id},
            {"state", kPresenceNames[static_cast<size_t>(entry.presence)]},
            {"bytes", location.facts.bytes},
            {"duration", rounded(location.duration)},
            {"date", date_text(entry.date())},
            {"dated_by", entry.fields.contains("date") ? "sidecar" : "file"},
            {"tags", entry.fields.tags()}};
  for (const char* name : {"width", "height", "clarity", "likes"}) {
    if (entry.fields.contains(name)) json[name] = std::llround(entry.number(name));
  }
  for (const char* name : {"codec", "sound", "title", "uploader", "page"}) {
    if (entry.fields.contains(name)) json[name] = entry.fields.at(name).json();
  }
  for (const auto& [name, field] : entry.fields) {
    if (name.starts_with(kFeaturePrefix)) json["features"][name.substr(kFeaturePrefix.size())] = field.json();
  }
  return json;
}

Json json_of(const SearchResults& results) {
  Json json{{"query_duration", rounded(results.query_duration)},
            {"matches", Json::array()},
            {"more", results.more},
            {"origin", nullptr},
            {"first_seen", nullptr}};
  for (const Match& match : results.matches) json["matches"].push_back(match_json(match));
  if (results.origin)
    json.update({{"origin", json_of(*results.origin)}, {"first_seen", date_text(results.origin->date())}});
  return json;
}

Json json_of(const DuplicateGroup& group) {
  Json paths, files;
  for (size_t index = 0; index < group.files.size(); ++index) {
    paths.push_back(group.files[index].location.path.string());
    files.push_back(json_of(group.files[index]));
    if (!group.verdicts.empty()) files.back().update(verdict_json(group.verdicts[index]));
  }
  Json json{{"keep", paths.front()}, {"paths", paths}, {"reason", group.reason}, {"spare_bytes", group.spare_bytes}};
  if (!group.verdicts.empty()) json.update({{"safe_bytes", group.safe_bytes()}, {"identical", group.identical()}});
  json["files"] = std::move(files);
  return json;
}

Json json_of(const Duplicates& duplicates) {
  Json json{{"groups", Json::array()},
            {"spare_bytes", duplicates.spare_bytes()},
            {"safe_bytes", duplicates.safe_bytes()},
            {"contains", Json::array()},
            {"versions", Json::array()},
            {"bursts", Json::array()}};
  for (const auto& [file, of, differences] : duplicates.versions)
    json["versions"].push_back(
        {{"path", file.location.path.string()}, {"of", of.location.path.string()}, {"differences", differences}});
  for (const std::vector<Entry>& burst : duplicates.bursts) {
    Json paths;
    for (const Entry& photo : burst) paths.push_back(photo.location.path.string());
    json["bursts"].push_back({{"paths", paths}});
  }
  for (const DuplicateGroup& group : duplicates.groups) json["groups"].push_back(json_of(group));
  for (const auto& [whole, part, span, cover] : duplicates.contains) {
    json["contains"].push_back({{"path", whole.location.path.string()},
                                {"part", part.location.path.string()},
                                {"start", rounded(span.start)},
                                {"end", rounded(span.end)},
                                {"cover", rounded(cover, 3)}});
  }
  return json;
}

Json json_of(const std::vector<Plagiarism>& pairs) {
  Json json{{"pairs", Json::array()}};
  for (const auto& [original, copy, score] : pairs)
    json["pairs"].push_back({{"original", json_of(original)}, {"copy", json_of(copy)}, {"score", rounded(score, 3)}});
  return json;
}

Json json_of(const Summary& summary) {
  Json json{{"files", summary.files},
            {"videos", summary.videos},
            {"pictures", summary.pictures},
            {"pending", summary.unfinished},
            {"duration", rounded(summary.duration)},
            {"bytes", summary.bytes},
            {"descriptor", summary.descriptor},
            {"keyframes", summary.keyframes},
            {"in_base_index", summary.in_base},
            {"face_model", summary.face_model},
            {"faces", summary.faces},
            {"links", summary.links},
            {"not_same", summary.not_same},
            {"moved_aside", summary.moved_aside},
            {"roots", Json::array()},
            {"tags", Json::object()}};
  for (const Path& root : summary.roots) json["roots"].push_back(root.string());
  for (const auto& [tag, count] : summary.tags) json["tags"][tag] = count;
  return json;
}

std::string csv_of(const Duplicates& duplicates) {
  const output::Row columns{"group",    "action", "path", "bytes",  "width",        "height",
                            "duration", "codec",  "date", "reason", "same_bytes_as"};
  std::string csv = output::csv_line(columns);
  for (int number = 1; const DuplicateGroup& group : duplicates.groups) {
    for (size_t index = 0; index < group.verdicts.size(); ++index) {
      const Verdict& verdict = group.verdicts[index];
      Json record = json_of(group.files[index]);
      record.update({{"group", number},
                     {"action", Verdict::kActionNames[static_cast<size_t>(verdict.action)]},
                     {"reason", index == 0 ? group.reason : verdict.reasons()},
                     {"same_bytes_as", verdict.same_bytes_as.string()}});
      csv += output::csv_line(output::row_of(record, columns));
    }
    ++number;
  }
  return csv;
}

}  // namespace saccade::library
