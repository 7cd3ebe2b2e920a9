#include "saccade/library/search.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/library/duplicate_verifier.h"
#include "saccade/library/face_index.h"
#include "saccade/library/features.h"
#include "saccade/library/hard_copies.h"
#include "saccade/library/reading.h"
#include "saccade/library/subject_index.h"
#include "saccade/library/traits.h"

namespace saccade::library {
namespace {

using Scores = std::map<int64_t, double>;
using Eligible = std::optional<Scores>;

/// `sql` gives a location's rows.
std::optional<std::vector<int64_t>> rows_of(store::Database& database, const Eligible& locations,
                                            const std::string& sql) {
  if (!locations) return std::nullopt;
  std::set<int64_t> rows;
  for (const auto& [location, score] : *locations)
    database.run(sql, {location}, [&](const store::Row& row) { rows.insert(row.integer(0)); });
  return std::vector(rows.begin(), rows.end());
}

/// The locations that meet all but the query, each with how well. Nothing if nothing else is asked.
Eligible find_eligible(store::Database& database, const SearchOptions& options,
                       const std::map<int64_t, Snippet>& showing) {
  Eligible common = options.likeness;
  const auto narrow = [&](Scores scores) {
    std::erase_if(scores, [&](const auto& scored) { return common && !common->contains(scored.first); });
    for (auto& [location, score] : scores) score *= common ? common->at(location) : 1;
    common = std::move(scores);
  };
  if (!options.text.empty()) {
    Scores scores = locations_saying(database, options.text);
    for (const auto& [location, snippet] : showing) scores[location] = std::max(scores[location], snippet.score);
    narrow(std::move(scores));
  }
  if (!options.tags.empty()) narrow(tag_confidences(database, options.tags));
  return common;
}

/// The resources of the best `most` files that are still there. The rest are counted in `findings`.
std::vector<Hit> whole_resources(store::Database& database, const Scores& locations, size_t most,
                                 SearchResults& results) {
  std::vector<std::pair<int64_t, double>> ranked(locations.begin(), locations.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<int64_t, double>::second);
  std::vector<Hit> hits;
  std::set<int64_t> seen;
  size_t files = 0;
  for (const auto& [id, score] : ranked) {
    const std::optional<Location> location = location_numbered(database, id);
    if (!location || location->dead || (files < most && location->presence() == Presence::kVanished)) continue;
    if (++files > most || !seen.insert(location->resource).second) continue;
    hits.push_back({{location->resource, location->finished}, {{{.candidate = {0s, location->duration}}}, 1, 1, 1}});
  }
  results.more = files - std::min(files, most);
  return hits;
}

std::vector<Hit> find_footage(Library& library, const std::string& query, const SearchOptions& options,
                              const Eligible& eligible, SearchResults& results) {
  constexpr int kCubeTurns = 3;
  match::Descriptor& descriptor = library.descriptor();
  Reading reading = read_whole(
      query,
      {.colour = descriptor.traits().colour,
       .query = true,
       .headings = options.mode == Mode::kPanorama ? cube_headings(kCubeTurns) : std::vector<image::Heading>()},
      library.context());
  results.query_duration = reading.duration();
  results.warnings = std::move(reading.warnings);
  for (match::ExtractedView& extracted : reading.views) match::describe(extracted, descriptor);
  if (reading.views.front().view.keyframes.empty())
    results.warnings.emplace_back("the query shows too little detail to search by");

  const auto among = rows_of(library.database(), eligible,
                             "SELECT keyframes.id FROM locations JOIN views USING (resource) JOIN keyframes ON view = "
                             "views.id WHERE locations.id = ?");
  const bool similar = options.mode == Mode::kSimilar;
  constexpr double kMostSpeed = 4.1;
  const RetrievalOptions retrieval{.enough = 2 * options.limit + 10,
                                   .scenes = similar,
                                   .among = among ? &*among : nullptr,
                                   .evidence = {.max_speed = kMostSpeed}};
  std::vector<Hit> hits = retrieve_any_way_up(library, reading.views, retrieval, results.warnings);
  DuplicateVerifier(library.database(), query, reading.views.front()).verify(hits, true);
  const auto is_misleading = [](const Hit& hit) { return hit.comparison.misleading; };
  std::error_code is_a_url;  // a pipe cannot be read twice
  if (options.mode == Mode::kCopy && std::ranges::all_of(hits, is_misleading) && !is_other(Path(query), is_a_url))
    hits = retrieve_hard_copies(library, query, reading.samples, retrieval, results.warnings);
  // Where the recording itself is found, others of the scene are no answer.
  const auto is_recording = [](const Hit& hit) {
    return !hit.comparison.has("still") && !hit.comparison.misleading && hit.comparison.query_cover > 0.5;
  };
  if (!similar && std::ranges::any_of(hits, is_recording))
    std::erase_if(hits, [](const Hit& hit) { return hit.comparison.has("still"); });
  std::erase_if(hits, [&](const Hit& hit) {
    return options.mode == Mode::kDuplicate ? !hit.comparison.duplicate : hit.comparison.misleading && !similar;
  });
  return hits;
}

/// Files of one resource may differ in their sound, so each hit is of one location.
std::vector<Hit> find_sound(Library& library, const std::string& query, const Eligible& eligible,
                            SearchResults& results) {
  store::Database& database = library.database();
  const match::SoundPrint print = sound_print_of(query, false, library.context().stop);
  if (print.empty()) throw Error("{}: has no sound to search by", without_secrets(query));
  results.query_duration = print.size() * match::kSoundPrintStep;
  const match::SoundMatcher matcher(print);
  std::vector<Hit> hits;
  for_each_sound(database, [&](int64_t id, const match::SoundPrint& stored) {
    if ((eligible && !eligible->contains(id)) || library.context().stopped()) return;
    match::Comparison comparison{.flags = {"sound"}};
    Seconds shared{};
    for (const auto& [in_query, in_file, similarity] : matcher.find_in(stored)) {
      comparison.segments.push_back({in_query, in_file});
      comparison.similarity = std::max(comparison.similarity, similarity);
      shared += in_query.length();
    }
    comparison.query_cover = shared / results.query_duration;
    comparison.candidate_cover = std::min(1.0, shared / (stored.size() * match::kSoundPrintStep));
    if (const std::optional<Location> location = shared > 0s ? location_numbered(database, id) : std::nullopt)
      hits.push_back({.resource = {location->resource, true}, .comparison = std::move(comparison), .location = id});
  });
  if (const int64_t unheard =
          database.integer("SELECT count(*) FROM locations WHERE NOT dead AND id NOT IN (SELECT location FROM traits)"))
    results.warnings.push_back(
        std::format("{} of the files have not been listened to yet; 'saccade add' does that", unheard));
  return hits;
}

std::vector<Hit> find_hits(Library& library, const std::string& query, const SearchOptions& options,
                           const Eligible& eligible, SearchResults& results) {
  if (query.empty()) return whole_resources(library.database(), eligible.value(), options.limit, results);
  if (options.mode == Mode::kSound) return find_sound(library, query, eligible, results);
  if (options.mode != Mode::kPeople) return find_footage(library, query, options, eligible, results);
  const auto among = rows_of(library.database(), eligible,
                             "SELECT faces.id FROM locations JOIN faces USING (resource) WHERE locations.id = ?");
  FaceIndex face_index(library);
  const FaceTracks seen = face_index.detect(query, true);
  results.query_duration = seen.duration;
  if (seen.faces.empty()) results.warnings.emplace_back("no face was found in the query");
  return face_index.find(seen, among ? &*among : nullptr);
}

/// What is known of a match's group can only decide between those that are nearly as good.
double rank(const Match& match, bool aggregation) {
  constexpr double kShareOfEach = 0.015, kMostLikes = 1e6, kBestClarity = 2160;
  const match::Comparison& comparison = match.comparison;
  const Aggregate& all = match.aggregate;
  const double popularity = std::min(1.0, std::log1p(all.likes) / std::log(kMostLikes));
  const double clarity = std::min(1.0, std::sqrt(all.clarity / kBestClarity));
  const double first = aggregation && all.origin.location.id == match.entry.location.id ? 1 : 0;
  return comparison.similarity * (0.6 + 0.4 * comparison.query_cover) *
         (1 - kShareOfEach * (3 - popularity - clarity - first));
}

/// The earliest of what shows about as much of the query as any match does. Without aggregation, the best match.
std::optional<Entry> origin_of(const std::vector<Match>& matches, bool aggregation) {
  if (matches.empty()) return std::nullopt;
  const Entry* origin = &matches.front().aggregate.origin;
  for (const Match& match : matches) {
    const bool as_much = match.comparison.query_cover >= matches.front().comparison.query_cover / 2;
    if (aggregation && as_much && !match.comparison.has("still") && match.aggregate.origin.date() < origin->date())
      origin = &match.aggregate.origin;
  }
  return *origin;
}

void warn_of_state(Library& library, SearchResults& results) {
  for (const Match& match : results.matches) {
    if (match.entry.presence == Presence::kChanged)
      results.warnings.push_back(std::format("{}: has changed since it was added", match.entry.location.path.string()));
  }
  if (const int64_t waiting = count_unfinished(library.database()))
    results.warnings.push_back(
        std::format("{} of the videos have only been skimmed so far, so short clips of them may be missed", waiting));
}

void warn_of_features(store::Database& database, const SearchOptions& options, SearchResults& results) {
  std::map<std::string, std::string> signatures;
  database.run("SELECT name, signature FROM pipelines WHERE state = 'published'", {},
               [&](const store::Row& row) { signatures[row.bytes(0)] = row.bytes(1); });
  for (const auto& [name, signature] : signatures) {
    if (const int64_t lacking = count_lacking(database, name, signature))
      results.warnings.push_back(std::format(
          "the pipeline {} has yet to see {} of the files; 'saccade pipeline run' does that", name, lacking));
  }
  if (!results.matches.empty() || !results.warnings.empty()) return;
  for (const std::string& tag : options.tags) {
    if (const size_t colon = tag.find(':'); colon != std::string::npos && !signatures.contains(tag.substr(0, colon)))
      results.warnings.push_back(std::format("no pipeline {} is published", quote(tag.substr(0, colon))));
  }
  if (options.text.empty()) return;
  if (database.integer("SELECT EXISTS (SELECT 1 FROM subjects)") == 0)
    results.warnings.emplace_back("to find what pictures show, first run 'saccade add LIBRARY --subjects'");
  if (database.integer(
          "SELECT EXISTS (SELECT 1 FROM features WHERE type = 'string' UNION ALL SELECT 1 FROM subjects)") == 0)
    results.warnings.emplace_back("no text has been read or heard yet; publish the pipeline 'text' or 'speech'");
}

}  // namespace

SearchResults search(Library& library, const std::string& query, const SearchOptions& asked) {
  store::Database& database = library.database();
  SearchOptions options = asked;
  options.tags = as_spelt_in(database, asked.tags);
  const std::map<int64_t, Snippet> showing =
      options.text.empty() ? std::map<int64_t, Snippet>() : locations_showing(library, options.text);
  const Eligible eligible = find_eligible(database, options, showing);
  if (query.empty() && !eligible) throw UsageError("name a video or picture to search for, a tag or some text");
  SearchResults results;
  const std::vector<Hit> hits = find_hits(library, query, options, eligible, results);
  std::error_code is_a_url;
  const std::string digest = is_regular_file(Path(query), is_a_url) ? sampled_digest(query) : "";

  database.in_snapshot([&] {
    const NotSamePairs not_same(database);
    for (const auto& [resource, comparison, turns, only] : hits) {
      std::vector<Entry> entries = entries_of(database, resource.id);
      std::erase_if(entries, [&](const Entry& entry) {
        return (only != 0 && entry.location.id != only) || (eligible && !eligible->contains(entry.location.id)) ||
               (digest != entry.location.digest && not_same.differ(digest, entry.location.digest));
      });
      std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return std::pair(entry.presence, entry.date()); });
      if (!query.empty()) results.more += entries.size() - std::min(entries.size(), options.limit);
      entries.resize(std::min(entries.size(), options.limit));
      for (Entry& entry : entries) {
        Match match{.comparison = comparison};
        match.aggregate = aggregate(database, entry, not_same, extent(comparison, match::Side::kCandidate),
                                    options.aggregation ? 10 : 0);
        match.snippets = snippets_of(database, entry.location.id, options.text, options.tags);
        if (showing.contains(entry.location.id)) match.snippets.push_back(showing.at(entry.location.id));
        if (query.empty()) match.comparison.similarity = std::clamp(eligible->at(entry.location.id), 0.0, 1.0);
        if (query.empty() && !match.snippets.empty())
          match.comparison.segments.front().candidate = match.snippets.front().span;
        match.entry = std::move(entry);
        match.score = query.empty() ? match.comparison.similarity : rank(match, options.aggregation);
        results.matches.push_back(std::move(match));
      }
    }
  });
  std::ranges::stable_sort(results.matches, std::greater(), [&](const Match& match) {
    const bool itself = match.comparison.has("still") && match.entry.location.digest == digest;
    return std::tuple(itself, match.score, match.entry.number("clarity"));
  });
  if (!query.empty() && options.mode != Mode::kPeople && options.mode != Mode::kSimilar)
    results.origin = origin_of(results.matches, options.aggregation);
  std::erase_if(results.matches, [](const Match& match) { return match.entry.presence == Presence::kVanished; });
  if (!query.empty()) results.more += results.matches.size() - std::min(results.matches.size(), options.limit);
  results.matches.resize(std::min(results.matches.size(), options.limit));
  warn_of_state(library, results);
  if (eligible) warn_of_features(database, options, results);
  return results;
}

}  // namespace saccade::library
