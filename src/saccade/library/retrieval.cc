#include "saccade/library/retrieval.h"

#include <ranges>

#include "saccade/base/error.h"
#include "saccade/library/locations.h"

namespace saccade::library {
namespace {

/// A stored view to which some of a query view's keyframes lead.
struct Candidate {
  size_t query_view = 0;
  int64_t view = 0;
  std::vector<size_t> keyframes;  ///< The query view's, in order.
  double promise = 0;
};

std::vector<Candidate> candidates_for(Library& library, std::span<const match::ExtractedView> query_views,
                                      const RetrievalOptions& options) {
  const float floor = library.descriptor().traits().worth_comparing;
  std::map<std::pair<size_t, int64_t>, Candidate> found;
  for (size_t query_view = 0; query_view < query_views.size(); ++query_view) {
    const auto answers = nearest_keyframes(library, query_views[query_view].view.keyframes, options.among);
    for (size_t keyframe = 0; keyframe < answers.size(); ++keyframe) {
      for (const index::Neighbour& neighbour : answers[keyframe]) {
        if (neighbour.similarity < floor) break;
        const int64_t view = library.database().integer("SELECT view FROM keyframes WHERE id = ?", {neighbour.id});
        Candidate& candidate = found.try_emplace({query_view, view}, query_view, view).first->second;
        if (!candidate.keyframes.empty() && candidate.keyframes.back() == keyframe) continue;
        candidate.keyframes.push_back(keyframe);
        // One close hit says more than many that chance could give.
        candidate.promise += std::pow(neighbour.similarity - floor, 3);
      }
    }
  }
  std::vector<Candidate> candidates;
  std::ranges::move(found | std::views::values, std::back_inserter(candidates));
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::promise);
  return candidates;
}

std::optional<Hit> verify(Library& library, const match::View& query, const Candidate& candidate,
                          const RetrievalOptions& options) {
  const match::Descriptor::Traits& traits = library.descriptor().traits();
  const StoredView stored = read_view(library.database(), candidate.view);
  if (std::ranges::any_of(stored.view.keyframes, [&](const match::Keyframe& keyframe) {
        return std::ssize(keyframe.vector) != traits.dimensions;
      }))
    throw Error("its stored keyframes are damaged");
  std::optional<match::Comparison> comparison = match::compare(
      query, stored.view, match::match_keyframes(query, candidate.keyframes, stored.view, traits.worth_comparing),
      !stored.resource.finished, options.evidence);
  if (!comparison && options.scenes)
    comparison = match::compare_scenes(query, stored.view,
                                       match::match_keyframes(query, candidate.keyframes, stored.view, traits.alike),
                                       traits.alike);
  if (!comparison) return std::nullopt;
  if (candidate.query_view > 0 || stored.number > 0) {
    comparison->duplicate = false;
    comparison->flags.emplace_back("360");
  }
  return Hit{stored.resource, std::move(*comparison)};
}

double worth(const Hit& hit) {
  const match::Comparison& comparison = hit.comparison;
  return (comparison.duplicate ? 2 : 0) + (comparison.misleading ? 0 : 2) +
         comparison.similarity * comparison.query_cover;
}

}  // namespace

std::vector<std::vector<index::Neighbour>> nearest_keyframes(Library& library,
                                                             std::span<const match::Keyframe> keyframes,
                                                             const std::vector<int64_t>* among) {
  constexpr int kNeighbours = 24;
  constexpr size_t kBatch = 1024;  // the search's own memory grows with it
  std::vector<std::vector<index::Neighbour>> answers;
  for (size_t first = 0; first < keyframes.size(); first += kBatch) {
    std::vector<float> vectors;
    for (const match::Keyframe& keyframe : keyframes.subspan(first) | std::views::take(kBatch))
      vectors.insert(vectors.end(), keyframe.vector.begin(), keyframe.vector.end());
    std::ranges::move(library.index_of(Library::kKeyframes)->search(vectors, kNeighbours, among),
                      std::back_inserter(answers));
  }
  return answers;
}

std::vector<Hit> retrieve(Library& library, std::span<const match::ExtractedView> query_views,
                          const RetrievalOptions& options, std::vector<std::string>& warnings) {
  constexpr int kPatience = 8;
  store::Database& database = library.database();
  std::vector<Hit> hits;
  if (library.index_of(Library::kKeyframes) == nullptr) return hits;
  database.in_snapshot([&] {
    int failures = 0;
    for (const Candidate& candidate : candidates_for(library, query_views, options)) {
      if (failures == kPatience || hits.size() == options.enough || library.context().stopped()) break;
      const int64_t resource = database.integer("SELECT resource FROM views WHERE id = ?", {candidate.view});
      const auto earlier = std::ranges::find(hits, resource, [](const Hit& hit) { return hit.resource.id; });
      if (resource == options.ignored || (earlier != hits.end() && earlier->comparison.duplicate)) continue;
      if (options.finished_only && database.integer("SELECT finished FROM resources WHERE id = ?", {resource}) == 0)
        continue;
      std::optional<Hit> hit;
      try {
        hit = verify(library, query_views[candidate.query_view].view, candidate, options);
      } catch (const Error& error) {
        for (const Location& location : locations_of(database, resource))
          warnings.push_back(std::format("{}: {}; run 'saccade library check'", location.path.string(), error.what()));
      }
      failures = hit && !hit->comparison.misleading ? 0 : failures + 1;
      if (hit && earlier == hits.end()) {
        hits.push_back(std::move(*hit));
      } else if (hit && worth(*hit) > worth(*earlier)) {
        *earlier = std::move(*hit);
      }
    }
  });
  return hits;
}

std::vector<Hit> retrieve_any_way_up(Library& library, std::span<const match::ExtractedView> query_views,
                                     const RetrievalOptions& options, std::vector<std::string>& warnings) {
  constexpr Seconds kLongestTurned = 2min;
  std::vector<Hit> hits = retrieve(library, query_views, options, warnings);
  if (!hits.empty() || query_views.size() > 1 || query_views.front().view.duration > kLongestTurned) return hits;
  std::optional<match::ExtractedView> turned;
  for (int turns = 1; turns < 4 && hits.empty(); ++turns) {
    turned = (turned ? *turned : query_views.front()).turned();
    match::describe(*turned, library.descriptor());
    hits = retrieve(library, {&*turned, 1}, options, warnings);
    for (Hit& hit : hits) {
      hit.turns = turns;
      hit.comparison.flags.emplace_back("turned");
    }
  }
  return hits;
}

}  // namespace saccade::library
