#include "saccade/library/dupes.h"

#include <numeric>
#include <queue>
#include <ranges>

#include "saccade/library/aside.h"
#include "saccade/library/edges.h"
#include "saccade/library/marks.h"

namespace saccade::library {
namespace {

int64_t spare_bytes_of(const std::vector<Entry>& files) {
  std::set<std::pair<uint64_t, uint64_t>> seen;
  int64_t bytes = 0;
  for (const Entry& file : files) {
    const FileFacts facts = facts_of(file.location.path).value_or(FileFacts());
    if (seen.emplace(facts.device, facts.inode).second && &file != &files.front()) bytes += facts.bytes;
  }
  return bytes;
}

class Grouping {
 public:
  explicit Grouping(store::Database& database) : marks_(database) {
    for (const int64_t resource : related_resources(database)) {
      edges_[resource] = edges_from(database, resource);
      const bool cropped = std::ranges::any_of(
          edges_[resource], [](const Edge& edge) { return edge.duplicate && edge.target_area < edge.area - 0.1; });
      for (Entry& entry : entries_of(database, resource)) {
        if (lies_aside(entry.location.path)) continue;
        if (cropped) entry.fields["cropped"] = {true};
        ++counts_[entry.presence];
        if (entry.presence == Presence::kPresent) waiting_[resource].push_back(std::move(entry));
      }
    }
  }

  Duplicates run() {
    for (const int64_t resource : edges_ | std::views::keys) {
      while (!waiting_[resource].empty()) take_group(resource);
    }
    std::ranges::stable_sort(result_.groups, std::greater(), &DuplicateGroup::spare_bytes);
    list_containments();
    for (const auto& [presence, what] :
         {std::pair(Presence::kOffline, "are offline"), {Presence::kChanged, "have changed since they were added"}}) {
      if (counts_[presence] > 0)
        result_.warnings.push_back(std::format("{} of the files {}, and were left out", counts_[presence], what));
    }
    return std::move(result_);
  }

 private:
  /// Along duplicate edges, for as long as little is lost on the way: a chain of ever later cuts is no one group.
  [[nodiscard]] std::vector<Entry> waiting_near(int64_t start) {
    constexpr double kLeastCover = 0.87, kUnmeasurable = 0.015;
    std::vector<Entry> files;
    std::set<int64_t> reached;
    std::priority_queue<std::pair<double, int64_t>> frontier;
    for (frontier.emplace(1, start); !frontier.empty() && frontier.top().first >= kLeastCover;) {
      const auto [cover, resource] = frontier.top();
      frontier.pop();
      if (!reached.insert(resource).second) continue;
      files.insert(files.end(), waiting_[resource].begin(), waiting_[resource].end());
      for (const Edge& edge : edges_.at(resource)) {
        if (edge.duplicate)
          frontier.emplace(cover * std::min({1.0, edge.cover + kUnmeasurable, edge.target_cover + kUnmeasurable}),
                           edge.target);
      }
    }
    return files;
  }

  /// Takes the group of the best file near the resource, which may not be the resource's own.
  void take_group(int64_t resource) {
    std::vector<Entry> near = waiting_near(resource);
    choose_keeper(near);
    DuplicateGroup group{{near.front()}};
    std::set<std::string> digests{near.front().location.digest};
    for (Entry& file : waiting_near(near.front().location.resource)) {
      const auto differs = [&](const std::string& digest) { return marks_.differ(digest, file.location.digest); };
      if (file.location.id == near.front().location.id || std::ranges::any_of(digests, differs)) continue;
      digests.insert(file.location.digest);
      group.files.push_back(std::move(file));
    }
    group.reason = choose_keeper(group.files);
    const size_t number = keepers_.size();
    keepers_.push_back(group.files.front());
    for (const Entry& file : group.files) {
      std::erase_if(waiting_[file.location.resource],
                    [&](const Entry& entry) { return entry.location.id == file.location.id; });
      keeper_of_.try_emplace(file.location.resource, number);
    }
    group.spare_bytes = spare_bytes_of(group.files);
    if (group.files.size() > 1) result_.groups.push_back(std::move(group));
  }

  void list_containments() {
    std::map<std::pair<size_t, size_t>, Containment> found;
    for (const auto& [resource, whole] : keeper_of_) {
      for (const Edge& edge : edges_.at(resource)) {
        const auto part = keeper_of_.find(edge.target);
        if (part == keeper_of_.end() || part->second == whole ||
            std::pair(edge.target_cover, edge.target) < std::pair(edge.cover, edge.source))
          continue;
        const Containment containment{keepers_[whole], keepers_[part->second], edge.span, edge.target_cover};
        if (marks_.differ(containment.whole.location.digest, containment.part.location.digest)) continue;
        // The span is truest where it was measured in the file that is named.
        Containment& listed = found.try_emplace(std::minmax(whole, part->second), containment).first->second;
        if (resource == containment.whole.location.resource) listed = containment;
      }
    }
    std::ranges::move(found | std::views::values, std::back_inserter(result_.contains));
  }

  Marks marks_;
  std::map<int64_t, std::vector<Edge>> edges_;
  std::map<int64_t, std::vector<Entry>> waiting_;  ///< Each resource's files that are in no group yet.
  std::map<Presence, int> counts_;
  std::vector<Entry> keepers_;  ///< Of each group, and each file that stands alone.
  std::map<int64_t, size_t> keeper_of_;
  Duplicates result_;
};

}  // namespace

int64_t Duplicates::spare_bytes() const {
  return std::transform_reduce(groups.begin(), groups.end(), int64_t{0}, std::plus(),
                               std::mem_fn(&DuplicateGroup::spare_bytes));
}

Duplicates find_duplicates(Library& library) {
  store::Database& database = library.database();
  Duplicates found;
  database.in_snapshot([&] { found = Grouping(database).run(); });
  if (const int64_t waiting = count_unfinished(database))
    found.warnings.push_back(
        std::format("{} of the videos have only been skimmed so far, so only their exact copies are known", waiting));
  return found;
}

}  // namespace saccade::library
