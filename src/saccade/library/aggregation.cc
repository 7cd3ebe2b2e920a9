#include "saccade/library/aggregation.h"

namespace saccade::library {
namespace {

/// The other files of a location's resource and of its comparables, each with its score.
std::vector<std::pair<Entry, double>> comparable_entries(store::Database& database, const Location& location,
                                                         const NotSamePairs& not_same, std::optional<TimeSpan> part,
                                                         int hops) {
  constexpr size_t kMostOfOneResource = 100;
  std::vector<std::pair<Entry, double>> entries;
  for (const auto [resource, score] : comparables_of(database, location.resource, part, hops)) {
    std::vector<Location> locations = locations_of(database, resource);
    locations.resize(std::min(locations.size(), kMostOfOneResource));
    for (Location& other : locations) {
      if (other.id != location.id && !not_same.differ(location.digest, other.digest))
        entries.emplace_back(Entry::of(database, std::move(other)), score);
    }
  }
  return entries;
}

void merge_page(Aggregate& all, const Entry& entry) {
  const std::string page = entry.text("page");
  if (page.empty() || all.pages.insert(page).second) all.likes += entry.number("likes");
}

void merge_file(Aggregate& all, const Entry& entry) {
  ++all.files;
  merge_page(all, entry);
  all.clarity = std::max(all.clarity, entry.number("clarity"));
  all.tags.merge(entry.fields.tags());
  if (entry.date() < all.origin.date()) all.origin = entry;
}

}  // namespace

std::vector<Comparable> comparables_of(store::Database& database, int64_t resource, std::optional<TimeSpan> part,
                                       int hops) {
  constexpr size_t kMostComparables = 10;
  constexpr double kLeastScore = 0.5;
  const auto shows_part = [&](const Edge& edge) {
    return match::common_length(edge.span, *part) >= match::length(*part) / 2 && edge.span.start <= part->end &&
           part->start <= edge.span.end;
  };
  std::vector<Comparable> group{{resource}};
  for (size_t frontier = 0; hops > 0 && frontier < group.size() && group.size() <= kMostComparables; --hops) {
    std::vector<Comparable> reached;
    for (; frontier < group.size(); ++frontier) {
      for (const Edge& edge : edges_from(database, group[frontier].resource)) {
        if (frontier > 0 || !part || shows_part(edge))
          reached.push_back({edge.target, group[frontier].score * edge.weight()});
      }
    }
    std::ranges::stable_sort(reached, std::greater(), &Comparable::score);
    for (const Comparable& next : reached) {
      if (next.score < kLeastScore || group.size() > kMostComparables) break;
      if (std::ranges::find(group, next.resource, &Comparable::resource) == group.end()) group.push_back(next);
    }
  }
  return group;
}

Aggregate aggregate(store::Database& database, const Entry& entry, const NotSamePairs& not_same,
                    std::optional<TimeSpan> part, int hops) {
  Aggregate all{.origin = entry};
  merge_file(all, entry);
  if (hops == 0) return all;
  for (const auto& [other, score] : comparable_entries(database, entry.location, not_same, part, hops))
    merge_file(all, other);
  // Unrelated videos may share a cover, so its comparables tell of reach, but not of age.
  if (const auto cover = location_at(database, entry.text("cover"))) {
    for (const auto& [other, score] : comparable_entries(database, *cover, not_same, {}, hops)) {
      if (other.location.duration == 0s) merge_page(all, other);
    }
  }
  return all;
}

std::vector<Plagiarism> find_plagiarism(Library& library, bool aggregation) {
  store::Database& database = library.database();
  std::vector<Plagiarism> found;
  database.in_snapshot([&] {
    const NotSamePairs not_same(database);
    for (const int64_t resource : related_resources(database)) {
      for (const Entry& copy : entries_of(database, resource)) {
        if (!copy.fields.contains("date")) continue;
        Plagiarism pair{copy, copy};
        for (auto& [other, score] : comparable_entries(database, copy.location, not_same, {}, aggregation ? 10 : 1)) {
          if (other.fields.contains("date") && other.date() < pair.original.date())
            pair = {std::move(other), copy, score};
        }
        const bool own =
            copy.fields.contains("uploader") && tag_of(copy.text("uploader")) == tag_of(pair.original.text("uploader"));
        if (pair.score > 0 && !own) found.push_back(std::move(pair));
      }
    }
  });
  std::ranges::sort(
      found, {}, [](const Plagiarism& pair) { return std::tie(pair.original.location.path, pair.copy.location.path); });
  return found;
}

}  // namespace saccade::library
