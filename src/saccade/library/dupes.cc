#include "saccade/library/dupes.h"

#include <numeric>
#include <queue>
#include <ranges>

#include "saccade/base/text.h"
#include "saccade/library/aside.h"
#include "saccade/library/bursts.h"
#include "saccade/library/edges.h"
#include "saccade/library/keeper.h"
#include "saccade/library/not_same.h"
#include "saccade/library/traits.h"

namespace saccade::library {
namespace {

/// What removing the files for which `goes(index)` holds would free.
int64_t bytes_freed(const std::vector<Entry>& files, const std::function<bool(size_t)>& goes) {
  std::map<std::pair<uint64_t, uint64_t>, std::pair<uintmax_t, uintmax_t>> going;  // names, of how many, by inode
  int64_t bytes = 0;
  for (size_t index = 0; index < files.size(); ++index) {
    const Path& path = files[index].location.path;
    const std::optional<FileFacts> facts = facts_of(path);
    if (!facts || !goes(index)) continue;
    std::error_code unknown;
    auto& [names, all_names] =
        going.try_emplace({facts->device, facts->inode}, 0, hard_link_count(path, unknown)).first->second;
    if (++names == all_names) bytes += facts->bytes;
  }
  return bytes;
}

/// Puts the file to keep first, and gives the reason for it.
std::string put_keeper_first(std::vector<Entry>& files) {
  std::vector<KeeperCandidate> candidates;
  candidates.reserve(files.size());
  for (const Entry& file : files) candidates.push_back({&file});
  std::string reason = choose_keeper(candidates);
  std::vector<Entry> ordered;
  ordered.reserve(files.size());
  for (const KeeperCandidate& candidate : candidates) ordered.push_back(*candidate.entry);
  files = std::move(ordered);
  return reason;
}

/// A photo, and the moment of video around it that a phone saves under the same name.
bool is_live_photo(const Location& a, const Location& b) {
  return (a.duration == 0s) != (b.duration == 0s) &&
         Path(a.path).replace_extension() == Path(b.path).replace_extension();
}

class Grouping {
 public:
  Grouping(store::Database& database, const std::vector<int64_t>& resources) : not_same_(database) {
    for (const int64_t resource : resources) {
      edges_[resource] = edges_from(database, resource);
      const bool cropped = std::ranges::any_of(
          edges_[resource], [](const Edge& edge) { return edge.duplicate && edge.target_area < edge.area - 0.1; });
      for (Entry& entry : entries_of(database, resource)) {
        if (lies_aside(entry.location.path)) continue;
        if (cropped) entry.fields["cropped"] = {true};
        ++counts_[entry.presence];
        if (entry.location.duration == 0s) taken_[entry.location.id] = time_taken(database, entry.location.id);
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
    list_bursts();
    for (const auto& [presence, what] :
         {std::pair(Presence::kOffline, "are offline"), {Presence::kChanged, "have changed since they were added"}}) {
      if (counts_[presence] > 0)
        result_.warnings.push_back(std::format("{} of the files {}, and were left out", counts_[presence], what));
    }
    return std::move(result_);
  }

 private:
  /// A resource's best file, and the id of the file to keep in its group.
  struct Grouped {
    int64_t keeper = 0;
    Entry file;

    [[nodiscard]] bool is_keeper() const { return file.location.id == keeper; }
  };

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
    put_keeper_first(near);
    DuplicateGroup group{{near.front()}};
    std::set<std::string> digests{near.front().location.digest}, times{taken_[near.front().location.id]};
    for (Entry& file : waiting_near(near.front().location.resource)) {
      const auto differs = [&](const std::string& digest) { return not_same_.differ(digest, file.location.digest); };
      const auto other_exposure = [&](const std::string& time) {
        return are_of_a_burst(time, taken_[file.location.id]);
      };
      if (file.location.id == near.front().location.id || std::ranges::any_of(digests, differs) ||
          std::ranges::any_of(times, other_exposure))
        continue;
      times.insert(taken_[file.location.id]);
      digests.insert(file.location.digest);
      group.files.push_back(std::move(file));
    }
    group.reason = put_keeper_first(group.files);
    const int64_t keeper = group.files.front().location.id;
    for (const Entry& file : group.files) {
      std::erase_if(waiting_[file.location.resource],
                    [&](const Entry& entry) { return entry.location.id == file.location.id; });
      grouped_.try_emplace(file.location.resource, keeper, file);
    }
    if (!taken_[keeper].empty()) photos_.push_back({group.files.front(), taken_[keeper]});
    group.spare_bytes = spare_bytes_of(group.files);
    if (group.files.size() > 1) result_.groups.push_back(std::move(group));
  }

  /// Names the two files between which it was measured: another cut in the same group may lack that footage.
  void list_containments() {
    std::map<std::pair<int64_t, int64_t>, std::pair<int, Containment>> found;  // by keepers; with how many it names
    for (const auto& [resource, whole] : grouped_) {
      for (const Edge& edge : edges_.at(resource)) {
        const auto target = grouped_.find(edge.target);
        if (target == grouped_.end()) continue;
        const Grouped& part = target->second;
        if (part.keeper == whole.keeper || is_live_photo(whole.file.location, part.file.location) ||
            std::pair(edge.target_cover, edge.target) < std::pair(edge.cover, edge.source) ||
            not_same_.differ(whole.file.location.digest, part.file.location.digest))
          continue;
        const std::pair listing(whole.is_keeper() + part.is_keeper(),
                                Containment{whole.file, part.file, edge.span, edge.target_cover});
        auto& listed = found.try_emplace(std::minmax(whole.keeper, part.keeper), listing).first->second;
        if (listing.first > listed.first) listed = listing;
      }
    }
    std::ranges::move(found | std::views::values | std::views::values, std::back_inserter(result_.contains));
  }

  void list_bursts() {
    const auto alike = [&](const Entry& a, const Entry& b) {
      return a.location.resource == b.location.resource ||
             std::ranges::count(edges_.at(a.location.resource), b.location.resource, &Edge::target) > 0;
    };
    result_.bursts = find_bursts(std::move(photos_), alike);
    std::map<int64_t, size_t> burst_of;  // by resource, so that it holds for their copies too
    for (size_t number = 0; number < result_.bursts.size(); ++number) {
      for (const Entry& photo : result_.bursts[number]) burst_of[photo.location.resource] = number;
    }
    std::erase_if(result_.contains, [&](const Containment& pair) {
      const auto whole = burst_of.find(pair.whole.location.resource), part = burst_of.find(pair.part.location.resource);
      return whole != burst_of.end() && part != burst_of.end() && whole->second == part->second;
    });
  }

  NotSamePairs not_same_;
  std::map<int64_t, std::string> taken_;  ///< By location.
  std::vector<DatedPhoto> photos_;        ///< The best of each group, and those in none.
  std::map<int64_t, std::vector<Edge>> edges_;
  std::map<int64_t, std::vector<Entry>> waiting_;  ///< Each resource's files that are in no group yet.
  std::map<Presence, int> counts_;
  std::map<int64_t, Grouped> grouped_;  ///< By resource.
  Duplicates result_;
};

}  // namespace

std::string Verdict::reasons() const {
  std::vector<std::string> all = obstacles;
  all.insert(all.end(), differences.begin(), differences.end());
  return join(all, "; ");
}

int64_t spare_bytes_of(const std::vector<Entry>& files) {
  return bytes_freed(files, [](size_t index) { return index > 0; });
}

int64_t DuplicateGroup::safe_bytes() const {
  if (verdicts.empty()) return 0;
  std::vector<Entry> going;
  for (size_t index = 0; index < files.size(); ++index) {
    if (verdicts[index].action == Verdict::Action::kSpare) going.push_back(files[index]);
    for (const Path& companion : verdicts[index].along | std::views::keys) going.push_back({{.path = companion}});
  }
  return bytes_freed(going, [](size_t /*index*/) { return true; });
}

bool DuplicateGroup::identical() const {
  return !verdicts.empty() && std::ranges::all_of(verdicts | std::views::drop(1), [&](const Verdict& verdict) {
    return verdict.same_bytes_as == files.front().location.path;
  });
}

int64_t Duplicates::safe_bytes() const {
  return std::transform_reduce(groups.begin(), groups.end(), int64_t{0}, std::plus(),
                               std::mem_fn(&DuplicateGroup::safe_bytes));
}

int64_t Duplicates::spare_bytes() const {
  return std::transform_reduce(groups.begin(), groups.end(), int64_t{0}, std::plus(),
                               std::mem_fn(&DuplicateGroup::spare_bytes));
}

Duplicates find_duplicates(Library& library, int64_t resource) {
  store::Database& database = library.database();
  Duplicates found;
  database.in_snapshot([&] {
    std::vector<int64_t> joined;
    database.run(
        "WITH RECURSIVE joined(id) AS (VALUES (?) UNION SELECT target FROM edges JOIN joined ON source = id WHERE "
        "duplicate) SELECT id FROM joined",
        {resource}, [&](const store::Row& row) { joined.push_back(row.integer(0)); });
    found = Grouping(database, joined).run();
  });
  return found;
}

Duplicates find_duplicates(Library& library) {
  store::Database& database = library.database();
  Duplicates found;
  database.in_snapshot([&] { found = Grouping(database, related_resources(database)).run(); });
  if (const int64_t waiting = count_unfinished(database))
    found.warnings.push_back(
        std::format("{} of the videos have only been skimmed so far, so only their exact copies are known", waiting));
  return found;
}

}  // namespace saccade::library
