#include "saccade/server/duplicate_routes.h"

#include "saccade/base/text.h"
#include "saccade/library/aside.h"
#include "saccade/library/not_same.h"
#include "saccade/library/results.h"
#include "saccade/library/review.h"
#include "saccade/server/exchange.h"
#include "saccade/server/served_library.h"

namespace saccade::server {
namespace {

using library::DuplicateGroup;
using output::Json;

template <class Item>
std::vector<Item> page_of(const std::vector<Item>& all, const net::Request& request) {
  const int64_t first = std::min<int64_t>(whole_parameter(request, "offset", 0, kLargestId).value_or(0), all.size());
  const int64_t end = std::min<int64_t>(first + whole_parameter(request, "limit", 1, 200).value_or(20), all.size());
  return {all.begin() + first, all.begin() + end};
}

std::vector<int64_t> ids_in(const Json& object, const char* key) {
  const Json ids = object.value(key, Json());
  if (!ids.is_array() || ids.empty() || !std::ranges::all_of(ids, &Json::is_number_integer))
    throw UsageError("'{}' is needed, as a list of files' ids", key);
  return ids.get<std::vector<int64_t>>();
}

/// For each choice, the id of the file to keep and then those to move.
std::vector<std::vector<int64_t>> choices_in(const Json& body) {
  const Json groups = body.value("groups", Json());
  if (!groups.is_array() || groups.empty()) throw UsageError("'groups' is needed, as a list");
  std::vector<std::vector<int64_t>> choices;
  for (const Json& group : groups) {
    if (!group.is_object() || !group.value("keep", Json()).is_number_integer())
      throw UsageError("each group needs 'keep', as a file's id");
    std::vector<int64_t>& ids = choices.emplace_back(ids_in(group, "move"));
    ids.insert(ids.begin(), group.at("keep").get<int64_t>());
  }
  return choices;
}

/// The group of each choice. Refuses all of it unless each lies within a group of its own, so that every group keeps a
/// file.
std::vector<DuplicateGroup> chosen_groups(const std::vector<std::vector<int64_t>>& choices,
                                          const std::vector<DuplicateGroup>& groups) {
  std::map<int64_t, const DuplicateGroup*> group_of;
  for (const DuplicateGroup& group : groups) {
    for (const library::Entry& file : group.files) group_of[file.location.id] = &group;
  }
  std::set<const DuplicateGroup*> taken;
  std::vector<DuplicateGroup> chosen;
  for (const std::vector<int64_t>& ids : choices) {
    if (std::set(ids.begin(), ids.end()).size() != ids.size()) throw UsageError("a file is named twice in a group");
    const DuplicateGroup* const group = group_of[ids.front()];
    if (group == nullptr || std::ranges::any_of(ids, [&](int64_t id) { return group_of[id] != group; }))
      throw HttpError(409, "the files are not, or no longer, duplicates of each other. Nothing was moved");
    if (!taken.insert(group).second) throw UsageError("a group is named twice");
    chosen.push_back(*group);
  }
  return chosen;
}

net::Response moves_response(const char* key, const std::function<library::Moves()>& move) {
  library::Moves moves;
  try {
    moves = move();
  } catch (const Error& error) {
    throw HttpError(409, error.what());
  }
  Json json{{key, Json::array()}, {"warnings", moves.warnings}};
  for (const auto& [from, to] : moves.moved) json[key].push_back({{"from", from.string()}, {"to", to.string()}});
  return json_response(json);
}

}  // namespace

net::Response get_duplicates(const net::Request& request, library::Library& library) {
  const library::Duplicates all = find_duplicates(library);
  constexpr size_t kMostBursts = 200;
  Json bursts = Json::array();
  for (const std::vector<library::Entry>& burst :
       std::span(all.bursts).first(std::min(all.bursts.size(), kMostBursts))) {
    Json files;
    for (const library::Entry& photo : burst) files.push_back(json_of(photo));
    bursts.push_back({{"files", std::move(files)}});
  }
  return json_response({{"total", all.groups.size()},
                        {"spare_bytes", all.spare_bytes()},
                        {"groups", json_of(library::Duplicates{.groups = page_of(all.groups, request)}).at("groups")},
                        {"bursts", bursts},
                        {"warnings", all.warnings}});
}

net::Response get_review(const net::Request& request, library::Library& library) {
  const std::optional<int64_t> id = whole_parameter(request, "id", 0, kLargestId);
  if (!id) throw UsageError("'id' is needed");
  const std::string keep = text_parameter(request, "keep", "false");
  if (keep != "true" && keep != "false") throw UsageError("'keep' is true or false, not {}", quote(keep));
  for (DuplicateGroup& group : find_duplicates(library, file_numbered(library, *id).resource).groups) {
    if (std::ranges::none_of(group.files, [&](const library::Entry& file) { return file.location.id == id; })) continue;
    const std::set<Path> linked;  // finding links would walk every folder for each group; moving does look for them
    library::Reviewer(library, linked).review(group, keep == "true" ? id : std::nullopt);
    return json_response(json_of(group));
  }
  throw HttpError(409, "the file is in no group of duplicates");
}

net::Response get_duplicates_csv(const net::Request& /*request*/, library::Library& library) {
  net::Response response = csv_download("duplicates");
  library::Duplicates duplicates = find_duplicates(library);
  review_all(library, duplicates, linked_files(library));
  response.body = csv_of(duplicates);
  return response;
}

net::Response get_contains(const net::Request& request, library::Library& library) {
  const library::Duplicates all = find_duplicates(library);
  const library::Duplicates page{.contains = page_of(all.contains, request)};
  Json pairs = json_of(page).at("contains");
  for (size_t i = 0; i < pairs.size(); ++i)
    pairs[i].update({{"file", json_of(page.contains[i].whole)}, {"part_file", json_of(page.contains[i].part)}});
  return json_response({{"total", all.contains.size()}, {"contains", std::move(pairs)}, {"warnings", all.warnings}});
}

net::Response change_not_same(const net::Request& request, library::Library& library) {
  const std::vector<int64_t> ids = ids_in(json_body(request), "ids");
  if (ids.size() != 2 || ids[0] == ids[1]) throw UsageError("'ids' must name two files");
  const bool marked = request.method == "POST";
  mark_not_same(library, file_numbered(library, ids[0]).path, file_numbered(library, ids[1]).path, marked);
  return json_response({{"not_same", marked}});
}

net::Response post_move_aside(const net::Request& request, library::Library& library) {
  const Json body = json_body(request);
  const std::vector<std::vector<int64_t>> choices = choices_in(body);
  std::vector<DuplicateGroup> groups = chosen_groups(choices, find_duplicates(library).groups);
  const std::set<Path> linked = linked_files(library);
  library::Reviewer reviewer(library, linked);
  std::vector<std::string> refusals;
  for (size_t index = 0; DuplicateGroup& group : groups) {
    const std::vector<int64_t>& ids = choices[index];
    reviewer.review(group, ids.front());
    if (body.at("groups").at(index++).value("reviewed", Json()) == true) accept_differences(group);
    for (size_t file = 1; file < group.files.size(); ++file) {
      const library::Location& location = group.files[file].location;
      library::Verdict& verdict = group.verdicts[file];
      if (std::ranges::count(ids, location.id) == 0) {
        verdict.action = library::Verdict::Action::kKeep;
      } else if (!verdict.holder) {
        refusals.push_back(std::format("{}: was not moved: {}", location.path.string(), verdict.reasons()));
      }
    }
  }
  return moves_response("moved", [&] {
    library::Moves moves = move_aside(library, groups);
    moves.warnings.insert(moves.warnings.begin(), refusals.begin(), refusals.end());
    return moves;
  });
}

net::Response post_undo(const net::Request& request, library::Library& library) {
  json_body(request);  // like every change, it takes a type that no form can send
  return moves_response("restored", [&] { return undo_moving_aside(library); });
}

}  // namespace saccade::server
