#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/library_text.h"
#include "saccade/cli/outputs.h"
#include "saccade/library/aside.h"
#include "saccade/library/results.h"
#include "saccade/output/table.h"

namespace saccade::cli {
namespace {

std::string summary_of(const library::Duplicates& duplicates) {
  std::vector<output::Row> rows{{"group", "", "file", "picture", "length", "size", ""}};
  for (int number = 1; const library::DuplicateGroup& group : duplicates.groups) {
    for (const library::Entry& file : group.files) {
      const bool keep = &file == &group.files.front();
      rows.push_back({keep ? std::to_string(number++) : "", keep ? "keep" : "", shown(file),
                      std::format("{}x{}", file.number("width"), file.number("height")),
                      file.location.duration > 0s ? clock_text(file.location.duration) : "",
                      bytes_text(file.location.facts.bytes), keep ? group.reason : ""});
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
  if (duplicates.groups.empty()) return text + "No duplicates\n";
  return text + std::format("{} of duplicates, with {} to gain\n", count_text(duplicates.groups.size(), "group"),
                            bytes_text(duplicates.spare_bytes()));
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
  library::Library library(arguments.library, means_for(arguments));
  claim_output(arguments.csv, FileKind::kText);
  if (arguments.undo) {
    const library::Moves moves = library::undo_moving_aside(library);
    Result result{.summary = std::format("Brought back {}\n", count_text(moves.moved.size(), "file"))};
    note_moves(moves, "restored", result);
    return print(std::move(result), json);
  }
  const library::Duplicates duplicates = library::find_duplicates(library);
  Result result{json_of(duplicates), summary_of(duplicates), duplicates.warnings};
  if (!arguments.csv.empty()) write_file(arguments.csv, csv_of(duplicates));
  if (arguments.move_aside) {
    const library::Moves moves = library::move_aside(library, duplicates.groups);
    note_moves(moves, "moved", result);
    if (!moves.moved.empty()) {
      result.summary += std::format(
          "Moved {} into {}\nDelete that to gain the space, or bring them back with 'saccade dupes {} --undo'\n",
          count_text(moves.moved.size(), "file"), folders_of(moves), arguments.library);
    }
  }
  print(std::move(result), json);
}

}  // namespace saccade::cli
