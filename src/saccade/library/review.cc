#include "saccade/library/review.h"

#include <deque>
#include <mutex>
#include <ranges>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/text.h"
#include "saccade/library/differences.h"
#include "saccade/library/file_walker.h"
#include "saccade/library/keeper.h"
#include "saccade/media/endings.h"

namespace saccade::library {
namespace {

/// The first few, and how many more there are.
std::string short_list(std::vector<std::string> names) {
  constexpr size_t kMostNamed = 6;
  if (const size_t count = names.size(); count > kMostNamed) {
    names.resize(kMostNamed - 1);
    return std::format("{} and {} more", join(names, ", "), count - names.size());
  }
  return join(names, ", ");
}

struct Member {
  ComparedFile file;
  Verdict verdict;
  KeeperEvidence evidence;
  const Member* twin = this;  ///< The first member with the same bytes.
  std::set<Path> companions;
  bool held_only_by_companions = false;
};

/// Each of a file's companions with its equal beside `holder`, if all have one. Then the set can move as one.
std::optional<std::vector<std::pair<Path, Path>>> equal_companions(const Member& member, const Member& holder,
                                                                   const StopFlag* stop) {
  std::vector<std::pair<Path, Path>> pairs;
  for (const Path& companion : member.companions) {
    const auto is_equal = [&](const Path& other) {
      if (other.extension() != companion.extension() || member.companions.contains(other) ||
          !same_bytes(companion, other, stop))
        return false;
      ComparedFile own({{.path = companion}}, stop), theirs({{.path = other}}, stop);
      return theirs.lacks_of(own, true).empty();
    };
    const auto equal = std::ranges::find_if(holder.companions, is_equal);
    if (equal == holder.companions.end()) return std::nullopt;
    pairs.emplace_back(companion, *equal);
  }
  return pairs;
}

bool is_of_a_version(const std::string& label) {
  return label.find("subtitles") != std::string::npos || label.find("sound track (") != std::string::npos ||
         label == "a further sound track";
}

/// One group's review. Members that cannot be read stay, with the cause.
class GroupReview {
 public:
  GroupReview(Library& library, const std::vector<Entry>& files) : library_(library) {
    for (const Entry& file : files) members.emplace_back(ComparedFile(file, library.context().stop));
    for (Member& member : members) order_.push_back(&member);
  }

  void find_twins() {
    std::map<std::string, std::vector<Member*>> by_sampled_digest;
    for (Member& member : members) {
      std::vector<Member*>& alike = by_sampled_digest[member.file.entry().location.digest];
      const auto twin = std::ranges::find_if(alike, [&](Member* other) {
        return same_bytes(member.file.path(), other->file.path(), library_.context().stop);
      });
      if (twin != alike.end()) {
        member.twin = *twin;
      } else {
        alike.push_back(&member);
      }
    }
    for (Member& member : members) {
      if (by_sampled_digest[member.file.entry().location.digest].size() > 1)
        member.verdict.obstacles.emplace_back("differs in a few bytes from a file of its size, so one may be damaged");
    }
  }

  /// Files with the same bytes have the same to show, so a group of those alone is not opened.
  void gather_evidence() {
    if (std::ranges::all_of(members, [&](const Member& member) { return member.twin == &members.front(); })) return;
    for (Member& member : members) attempt(member, [&] { member.evidence.take_from(member.file.inventory()); });
    constexpr int kMostReferences = 3;  // the next smaller file may be a soft copy itself
    std::ranges::stable_sort(order_, {}, [](const Member* member) { return member->file.entry().number("clarity"); });
    std::vector<const Entry*> smaller;
    for (Member* member : order_) {
      const Entry& file = member->file.entry();
      const auto is_its_source = [&](const Entry* other) {
        return is_enlargement(file, *other, library_.context().stop);
      };
      member->evidence.enlarged =
          member->twin != member
              ? member->twin->evidence.enlarged
              : std::ranges::any_of(smaller | std::views::reverse | std::views::take(kMostReferences), is_its_source);
      if (member->twin == member && !member->evidence.enlarged) smaller.push_back(&file);
    }
  }

  /// Each file is held against those that have better reason to stay.
  void find_spares(std::optional<int64_t> chosen) {
    std::vector<KeeperCandidate> ranked = candidates(order_);
    choose_keeper(ranked);
    std::map<int64_t, size_t> rank;
    for (const KeeperCandidate& candidate : ranked) rank.emplace(candidate.entry->location.id, rank.size());
    std::ranges::sort(order_, {}, [&](Member* member) {
      const KeeperEvidence& evidence = member->evidence;
      const int64_t id = member->file.entry().location.id;
      return std::tuple(id != chosen, evidence.preference, !evidence.held_in_place, -evidence.items, rank.at(id));
    });
    for (Member* member : order_) {
      if (member->verdict.obstacles.size() == (member->held_only_by_companions ? 1 : 0))
        attempt(*member, [&] { find_holder(*member); });
      if (member->verdict.action != Verdict::Action::kSpare) staying_.push_back(member);
    }
  }

  /// Comparing with the best file may show that it was made from another, which is then the better one.
  Member& choose_kept(std::string& reason) {
    constexpr int kMostChanges = 3;
    for (int changes = 0;; ++changes) {
      std::vector<KeeperCandidate> ranked = candidates(staying_);
      reason = choose_keeper(ranked);
      Member& kept =
          **std::ranges::find(staying_, ranked.front().entry, [](Member* one) { return &one->file.entry(); });
      bool learnt = false;
      const auto learn = [&](bool& fact, bool found, bool value) {
        learnt = (found && std::exchange(fact, value) != value) || learnt;
      };
      for (Member* member : staying_) {
        if (member == &kept) continue;
        attempt(*member, [&] {
          const Differences& found = differences_of(*member, kept);
          learn(kept.evidence.derived, found.kept_is_derived, true);
          learn(kept.evidence.enlarged, found.kept_is_enlarged, true);
          learn(member->evidence.enlarged, found.kept_is_sharpened, false);
        });
      }
      if (!learnt || changes == kMostChanges) return kept;
    }
  }

  DuplicateGroup result(std::optional<int64_t> chosen) {
    DuplicateGroup group{.reason = "you chose it"};
    Member& kept = chosen ? *order_.front() : choose_kept(group.reason);
    if (!chosen && staying_.size() == 1) {
      std::vector<KeeperCandidate> all = candidates(order_);
      group.reason = choose_keeper(all);
      if (all.front().entry != &kept.file.entry()) group.reason = "it has all that the others have";
    }
    kept.verdict = {Verdict::Action::kKeep};
    std::ranges::stable_partition(order_, [&](const Member* member) { return member == &kept; });
    std::map<const Member*, Path> first_of_twins;
    for (Member* member : order_) {
      if (member != &kept && member->verdict.action != Verdict::Action::kSpare)
        attempt(*member, [&] { describe(*member, kept); });
      const auto [first, is_new] = first_of_twins.try_emplace(member->twin, member->file.path());
      if (!is_new) member->verdict.same_bytes_as = first->second;
      group.files.push_back(member->file.entry());
      group.verdicts.push_back(member->verdict);
    }
    group.spare_bytes = spare_bytes_of(group.files);
    return group;
  }

  static void attempt(Member& member, const std::function<void()>& step) try { step(); } catch (const Error& error) {
    const std::string obstacle = std::format("could not be compared: {}", error.what());
    if (std::ranges::count(member.verdict.obstacles, obstacle) == 0) member.verdict.obstacles.push_back(obstacle);
  }

  std::deque<Member> members;

 private:
  static std::vector<KeeperCandidate> candidates(const std::vector<Member*>& some) {
    std::vector<KeeperCandidate> all;
    all.reserve(some.size());
    for (const Member* member : some) all.push_back({&member->file.entry(), member->evidence});
    return all;
  }

  void find_holder(Member& member) {
    for (Member* holder : staying_) {
      const bool twins = member.twin == holder->twin;
      if (!holder->file.lacks_of(member.file, twins).empty() || !(twins || holder->file.has_content_of(member.file)))
        continue;
      const auto along = equal_companions(member, *holder, library_.context().stop);
      if (!along) continue;
      member.verdict.along = *along;
      member.verdict.obstacles.clear();
      member.verdict.action = Verdict::Action::kSpare;
      member.verdict.holder = holder->file.entry().location;
      return;
    }
  }

  const Differences& differences_of(Member& member, Member& kept) {
    const std::pair pair(member.twin, kept.twin);
    if (!differences_.contains(pair)) {
      const bool same = member.twin == kept.twin || kept.file.has_content_of(member.file);
      differences_.emplace(
          pair, same ? Differences() : content_differences(library_, kept.file, member.file, member.evidence.enlarged));
    }
    return differences_.at(pair);
  }

  void describe(Member& member, Member& kept) {
    Verdict& verdict = member.verdict;
    verdict.differences = differences_of(member, kept).phrases;
    verdict.relation = differences_of(member, kept).relation;
    const std::set<std::string> lacking = kept.file.lacks_of(member.file, member.twin == kept.twin);
    if (!lacking.empty())
      verdict.differences.push_back("has what the kept file lacks: " + short_list({lacking.begin(), lacking.end()}));
    // A language that only one of them states is no other language.
    const auto states_language = [](const media::InventoryItem& item) {
      return item.label.starts_with("sound track (");
    };
    const auto makes_a_version = [&](const std::string& label) {
      return is_of_a_version(label) &&
             (!label.starts_with("sound track (") || std::ranges::any_of(kept.file.inventory().items, states_language));
    };
    verdict.relation.version = verdict.relation.version || std::ranges::any_of(lacking, makes_a_version);
    // Every encoder writes its own of these.
    verdict.relation.lesser = verdict.relation.lesser && verdict.obstacles.empty() &&
                              lacking.size() == lacking.count("colour tags") + lacking.count("shape of pixels");
  }

  std::map<std::pair<const Member*, const Member*>, Differences> differences_;  ///< By their twins.
  Library& library_;
  std::vector<Member*> order_, staying_;
};

}  // namespace

Reviewer::Reviewer(Library& library, const std::set<Path>& linked)
    : library_(library), linked_(linked), rules_(FolderRules::of(library.database())) {}

void Reviewer::review(DuplicateGroup& group, std::optional<int64_t> chosen) {
  GroupReview review(library_, group.files);
  std::set<Path> paths;
  for (const Entry& file : group.files) paths.insert(file.location.path);
  for (Member& member : review.members) {
    const Path& path = member.file.path();
    std::vector<std::string>& obstacles = member.verdict.obstacles;
    if (const std::optional<Path> folder = rules_.protector_of(path)) {
      member.verdict.action = Verdict::Action::kKeep;
      obstacles.push_back(std::format("is in the protected folder {}", folder->string()));
    }
    if (linked_.contains(path)) obstacles.emplace_back("a link leads to it");
    GroupReview::attempt(member, [&] {
      std::vector<std::string> names;
      member.companions = companions_.companions_of(path, paths);
      names.reserve(member.companions.size());
      for (const Path& companion : member.companions) names.push_back(companion.filename());
      // A Live Photo, or a raw photo with its JPEG: files of one name, which nothing else needs.
      const auto is_namesake = [&](const Path& companion) {
        std::set<Path> theirs = companions_.companions_of(companion, {});
        std::erase_if(theirs, [&](const Path& other) { return other == path || member.companions.contains(other); });
        return companion.stem() == path.stem() && theirs.empty() && !linked_.contains(companion) &&
               !is_symlink(companion);
      };
      member.held_only_by_companions = obstacles.empty() && !names.empty() && media::looks_like_picture(path) &&
                                       std::ranges::all_of(member.companions, is_namesake);
      if (!names.empty()) obstacles.push_back("belongs with " + short_list(names));
      member.evidence.items = std::ssize(member.file.attributes());
    });
    member.evidence.preference = rules_.preference(path);
    member.evidence.held_in_place = !obstacles.empty();
  }
  review.find_twins();
  review.gather_evidence();
  review.find_spares(chosen);
  group = review.result(chosen);
}

void Reviewer::review_apart(DuplicateGroup group, Duplicates& result) {
  while (group.files.size() > 1) {
    review(group);
    if (library_.context().stopped()) return;
    // A version takes its own spares with it.
    std::set<int64_t> versions;
    for (size_t i = 0; i < group.files.size(); ++i) {
      if (!group.verdicts[i].relation.version) continue;
      versions.insert(group.files[i].location.id);
      result.versions.push_back({group.files[i], group.files.front(), group.verdicts[i].differences});
    }
    DuplicateGroup same{.reason = group.reason}, others;
    for (size_t i = 0; i < group.files.size(); ++i) {
      const Verdict& verdict = group.verdicts[i];
      const bool apart = versions.contains(verdict.holder ? verdict.holder->id : group.files[i].location.id);
      (apart ? others : same).files.push_back(group.files[i]);
      if (!apart) same.verdicts.push_back(verdict);
    }
    same.spare_bytes = spare_bytes_of(same.files);
    if (same.files.size() > 1) result.groups.push_back(std::move(same));
    group = std::move(others);
  }
}

void review_all(Library& library, Duplicates& duplicates, const std::set<Path>& linked) {
  const std::vector<DuplicateGroup> groups = std::exchange(duplicates.groups, {});
  if (groups.empty()) return;
  std::vector<Duplicates> results(groups.size());
  const size_t threads = std::min<size_t>(library.context().threads, groups.size());
  std::atomic<size_t> next = 0, done = 0;
  in_parallel(threads, static_cast<int>(threads), [&](size_t /*worker*/) {
    Library own(library.folder(), library.context());
    Reviewer reviewer(own, linked);
    for (size_t index = next++; index < groups.size() && !own.context().stopped(); index = next++) {
      reviewer.review_apart(groups[index], results[index]);
      own.context().report({"Comparing", 1.0 * ++done / groups.size()});
    }
    return 0;
  });
  std::set<Path> listed;
  for (Duplicates& result : results) {
    std::ranges::move(result.groups, std::back_inserter(duplicates.groups));
    for (Version& version : result.versions) {
      if (listed.insert(version.file.location.path).second) duplicates.versions.push_back(std::move(version));
    }
  }
  // A Live Photo's video that moves with its photo needs no review of its own.
  std::set<Path> along;
  for (const DuplicateGroup& group : duplicates.groups) {
    for (const Verdict& verdict : group.verdicts)
      std::ranges::copy(verdict.along | std::views::keys, std::inserter(along, along.end()));
  }
  std::erase_if(duplicates.groups, [&](const DuplicateGroup& group) {
    return std::ranges::count_if(group.files, [&](const Entry& file) { return !along.contains(file.location.path); }) ==
           1;
  });
}

void accept_lesser(DuplicateGroup& group) {
  for (Verdict& verdict : group.verdicts) {
    if (!verdict.relation.lesser) continue;
    verdict.action = Verdict::Action::kSpare;
    verdict.holder = group.files.front().location;
  }
  // What a lesser copy stood in for is as much in the kept file.
  for (Verdict& verdict : group.verdicts) {
    for (size_t i = 0; i < group.files.size() && verdict.holder; ++i) {
      if (group.verdicts[i].relation.lesser && verdict.holder->id == group.files[i].location.id)
        verdict.holder = group.files.front().location;
    }
  }
}

void accept_differences(DuplicateGroup& group) {
  for (Verdict& verdict : group.verdicts | std::views::drop(1)) {
    if (!verdict.obstacles.empty() || !verdict.along.empty() || verdict.relation.version) continue;
    verdict.action = Verdict::Action::kSpare;
    verdict.holder = group.files.front().location;
  }
}

std::set<Path> linked_files(Library& library) {
  FileWalker walker(library.context().stop);
  library.database().run("SELECT path FROM roots", {}, [&](const store::Row& row) { walker.files_in(row.bytes(0)); });
  return std::move(walker.linked);
}

}  // namespace saccade::library
