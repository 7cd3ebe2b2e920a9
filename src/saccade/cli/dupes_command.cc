#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/outputs.h"
#include "saccade/library/aside.h"
#include "saccade/library/results.h"
#include "saccade/library/review.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

using Action = library::Verdict::Action;

std::string note_on(const library::DuplicateGroup& group, size_t index) {
  if (index == 0) return group.reason;
  const library::Verdict& verdict = group.verdicts[index];
  std::vector<std::string> notes;
  const auto named = [&](const Path& path) {
    return path == group.files.front().location.path ? "the kept file" : shown(path);
  };
  if (!verdict.same_bytes_as.empty()) {
    notes.push_back("the same bytes as " + named(verdict.same_bytes_as));
  } else if (verdict.holder && verdict.differences.empty()) {
    notes.push_back("all of it is in " + named(verdict.holder->path));
  }
  for (const auto& [companion, equal] : verdict.along)
    notes.push_back("moves with " + printable(companion.filename().string()));
  if (!verdict.relation.derived.empty())
    notes.push_back(
        std::format("a {}copy: {}", verdict.relation.lesser ? "lesser " : "", join(verdict.relation.derived, ", ")));
  if (const std::string reasons = verdict.reasons(); !reasons.empty()) notes.push_back(printable(reasons));
  return join(notes, "; ");
}

size_t count_files(const library::Duplicates& duplicates, Action action) {
  size_t count = 0;
  for (const library::DuplicateGroup& group : duplicates.groups)
    count += std::ranges::count(group.verdicts, action, &library::Verdict::action);
  return count;
}

std::string summary_of(const library::Duplicates& duplicates) {
  std::vector<output::Row> rows{{"group", "", "file", "picture", "length", "size", ""}};
  for (int number = 1; const library::DuplicateGroup& group : duplicates.groups) {
    for (size_t index = 0; index < group.verdicts.size(); ++index) {
      const library::Entry& file = group.files[index];
      rows.push_back({index == 0 ? std::to_string(number++) : "",
                      library::Verdict::kActionNames[static_cast<size_t>(group.verdicts[index].action)], shown(file),
                      std::format("{}x{}", file.number("width"), file.number("height")),
                      file.location.duration > 0s ? clock_text(file.location.duration) : "",
                      bytes_text(file.location.facts.bytes), note_on(group, index)});
    }
  }
  std::string text = duplicates.groups.empty() ? "" : output::text_table(rows);
  for (const auto& [whole, part, span, cover] : duplicates.contains) {
    if (whole.location.duration == 0s) {
      text += std::format("{} is like {}, but not the same\n", shown(whole), shown(part));
      continue;
    }
    text += std::format("{} contains {}{}, at {}\n", shown(whole),
                        cover < 0.96 ? std::format("{:.0f}% of ", 100 * cover) : "", shown(part), span_text(span));
  }
  for (const auto& [file, of, differences] : duplicates.versions)
    text +=
        std::format("{} is another version of {}: it {}\n", shown(file), shown(of), printable(join(differences, "; ")));
  for (const std::vector<library::Entry>& burst : duplicates.bursts)
    text +=
        std::format("A burst of {} photos, from {} to {}\n", burst.size(), shown(burst.front()), shown(burst.back()));
  if (duplicates.groups.empty()) return text + "No duplicates\n";
  return text + std::format("{} of duplicates, {} identical in bytes. Spare: {}, with {} to gain\n",
                            count_text(duplicates.groups.size(), "group"),
                            std::ranges::count_if(duplicates.groups, &library::DuplicateGroup::identical),
                            count_text(count_files(duplicates, Action::kSpare), "file"),
                            bytes_text(duplicates.safe_bytes()));
}

/// Stores what the arguments say of folders.
void change_rules(library::Library& library, const LibraryArguments& arguments) {
  if (arguments.forget.empty() && arguments.preferred.empty() && arguments.protect.empty()) return;
  store::Database& database = library.database();
  database.transact([&] {
    for (const std::string& folder : arguments.forget) library::forget_folder(database, folder);
    for (const std::string& folder : arguments.preferred) library::prefer_folder(database, folder);
    for (const std::string& folder : arguments.protect) library::protect_folder(database, folder);
  });
}

void note_rules(const library::FolderRules& rules, Result& result) {
  for (const auto& [key, title, folders] : {std::tuple("preferred", "Preferred", &rules.preferred_folders),
                                            {"protected", "Protected", &rules.protected_folders}}) {
    result.json[key] = output::Json::array();
    for (const Path& folder : *folders) {
      result.json[key].push_back(folder.string());
      result.summary += std::format("{}: {}\n", title, shown(folder));
      if (!library::facts_of(folder))
        result.warnings.push_back(std::format("{}: is {}, but missing", folder.string(), key));
    }
  }
}

/// Only the groups of the chosen files, each with its differences accepted.
std::vector<library::DuplicateGroup> chosen_groups(library::Library& library, const std::vector<std::string>& chosen,
                                                   const std::vector<library::DuplicateGroup>& groups) {
  std::map<Path, std::pair<size_t, int64_t>> members;
  for (size_t group = 0; group < groups.size(); ++group) {
    for (const library::Entry& file : groups[group].files) members[file.location.path] = {group, file.location.id};
  }
  std::map<size_t, int64_t> keepers;
  for (const std::string& name : chosen) {
    const auto member = members.find(library::resolved(name));
    if (member == members.end()) throw Error("{}: is in no group of duplicates. Nothing was moved", name);
    if (keepers.insert(member->second).first->second != member->second.second)
      throw UsageError("{}: another file of its group is chosen too", name);
  }
  const std::set<Path> linked = library::linked_files(library);
  library::Reviewer reviewer(library, linked);
  std::vector<library::DuplicateGroup> accepted;
  for (const auto& [group, keeper] : keepers) {
    reviewer.review(accepted.emplace_back(groups[group]), keeper);
    accept_differences(accepted.back());
  }
  return accepted;
}

library::Duplicates reviewed_duplicates(library::Library& library, const LibraryArguments& arguments) {
  library::Duplicates duplicates = library::find_duplicates(library);
  if (!arguments.chosen.empty()) return {chosen_groups(library, arguments.chosen, duplicates.groups)};
  if (duplicates.groups.empty()) return duplicates;
  review_all(library, duplicates, library::linked_files(library));
  if (arguments.lesser) std::ranges::for_each(duplicates.groups, library::accept_lesser);
  return duplicates;
}

void note_moves(const library::Moves& moves, const char* key, Result& result) {
  result.json[key] = output::Json::array();
  for (const auto& [from, to] : moves.moved) result.json[key].push_back({{"from", from.string()}, {"to", to.string()}});
  result.warnings.insert(result.warnings.end(), moves.warnings.begin(), moves.warnings.end());
}

std::string folders_of(const library::Moves& moves) {
  std::set<std::string> folders;
  for (auto [from, to] : moves.moved) {
    while (to.filename() != library::kAsideFolder) to = to.parent_path();
    folders.insert(shown(to));
  }
  return join({folders.begin(), folders.end()}, ", ");
}

}  // namespace

void list_duplicates(const LibraryArguments& arguments, bool json) {
  library::Library library(arguments.library, context_for(arguments));
  claim_output(arguments.csv, FileKind::kText);
  if (arguments.undo) {
    const library::Moves moves = library::undo_moving_aside(library);
    Result result{.summary = std::format("Brought back {}\n", count_text(moves.moved.size(), "file"))};
    note_moves(moves, "restored", result);
    return print(std::move(result), json);
  }
  change_rules(library, arguments);
  const library::Duplicates duplicates = reviewed_duplicates(library, arguments);
  Result result{json_of(duplicates), summary_of(duplicates), duplicates.warnings};
  note_rules(library::FolderRules::of(library.database()), result);
  if (!arguments.csv.empty()) write_file(arguments.csv, csv_of(duplicates));
  if (arguments.move_aside) {
    const library::Moves moves = library::move_aside(library, duplicates.groups);
    note_moves(moves, "moved", result);
    result.summary += moves.moved.empty() ? "Nothing was moved\n"
                                          : std::format(
                                                "Moved {} into {}\nDelete that to gain the space, or bring them back "
                                                "with 'saccade dupes {} --undo'\n",
                                                count_text(moves.moved.size(), "file"), folders_of(moves),
                                                printable(arguments.library));
  }
  if (const size_t left = count_files(duplicates, Action::kReview); left > 0) {
    result.summary += std::format("Left for you to review: {}. ", count_text(left, "file"));
    result.summary += arguments.chosen.empty()
                          ? "To keep one file of a group and move the rest: --move-aside --choose FILE\n"
                          : "Saccade does not move those\n";
  }
  size_t lesser = 0;
  for (const library::DuplicateGroup& group : duplicates.groups)
    lesser += std::ranges::count_if(group.verdicts, [](const auto& verdict) {
      return verdict.relation.lesser && verdict.action == Action::kReview;
    });
  if (lesser > 0)
    result.summary += std::format("Lesser copies among them: {}. To move those too: --move-aside --lesser\n", lesser);
  print(std::move(result), json);
}

}  // namespace saccade::cli
