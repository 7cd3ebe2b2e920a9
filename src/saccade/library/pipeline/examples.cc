#include "saccade/library/pipeline/examples.h"

#include <set>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/base/words.h"
#include "saccade/library/file_walker.h"

namespace saccade::pipeline {
namespace {

using Cells = std::vector<std::string>;

/// The one that follows the first cell, as it does in Excel's "sep=;".
char delimiter_of(std::string_view text) {
  const std::string_view line = trim(text).substr(0, trim(text).find_first_of("\r\n"));
  if (line.find('\t') != std::string::npos) return '\t';
  const size_t at = line.find_first_of(",;", line.starts_with('"') ? line.find('"', 1) : 0);
  return at == std::string::npos ? ',' : line[at];
}

/// RFC 4180, without the rows that are empty.
std::vector<Cells> rows_in(std::string_view text) {
  const char delimiter = delimiter_of(text);
  std::vector<Cells> rows{{""}};
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    std::string& cell = rows.back().back();
    if (const char letter = text[at]; letter == '"' && quoted && text.substr(at + 1).starts_with('"')) {
      cell += text[++at];
    } else if (letter == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && letter == delimiter) {
      rows.back().emplace_back();
    } else if (!quoted && (letter == '\n' || letter == '\r')) {
      rows.push_back({""});
    } else {
      cell += letter;
    }
  }
  if (quoted) throw Error("a quotation mark is never closed");
  for (Cells& row : rows)
    std::ranges::transform(row, row.begin(), [](const std::string& cell) { return std::string(trim(cell)); });
  std::erase_if(rows, [](const Cells& row) { return std::ranges::all_of(row, &std::string::empty); });
  return rows;
}

std::set<size_t> columns_named(const Cells& heading, const std::set<std::string>& names) {
  std::set<size_t> columns;
  for (size_t column = 0; column < heading.size(); ++column) {
    if (names.contains(lower(heading[column]))) columns.insert(column);
  }
  return columns;
}

Examples examples_in_folders(const Path& top) {
  Examples examples;
  for (const Path& folder : std::filesystem::directory_iterator(top)) {
    const std::string label = folder.filename();
    if (!is_directory(folder) || label.starts_with('.')) continue;
    for (const Path& file : library::FileWalker().files_in(canonical(folder))) {
      std::vector<std::string>& labels = examples[file];
      if (lower(label) != "none") labels.push_back(label);
    }
  }
  return examples;
}

}  // namespace

Examples parse_examples(std::string_view bytes, const Path& folder) {
  std::vector<Cells> rows = rows_in(utf8_text(bytes));
  if (!rows.empty() && rows.front().front() == "sep=") rows.erase(rows.begin());
  if (rows.empty()) return {};
  const Cells heading = rows.front();
  const std::set<size_t> files = columns_named(heading, {"file", "path", "filename", "file name", "image", "video"});
  std::set<size_t> labels = columns_named(heading, {"label", "labels", "tag", "tags", "class", "category"});
  const size_t file = files.empty() ? 0 : *files.begin();
  const bool headed = !files.empty() || labels.upper_bound(0) != labels.end();
  if (headed) rows.erase(rows.begin());
  if (headed && labels.empty() && heading.size() != 2) throw Error("name the column of labels 'label'");
  if (headed && labels.empty()) labels = {1 - file};

  Examples examples;
  for (const Cells& row : rows) {
    if (file >= row.size() || row[file].empty()) throw Error("the row {} names no file", quote(join(row, ",")));
    std::vector<std::string>& own = examples[(folder / row[file]).lexically_normal()];
    for (size_t column = 0; column < row.size(); ++column) {
      if (column == file || (headed && column < heading.size() && !labels.contains(column))) continue;
      for (const std::string_view label : split(row[column], ",;|")) {
        if (!label.empty() && lower(label) != "none") own.emplace_back(label);
      }
    }
  }
  return examples;
}

Examples read_examples(const Path& path) {
  constexpr size_t kLargestTable = 16U << 20U;
  const bool in_folders = is_directory(path);
  const std::string bytes = in_folders ? "" : read_file(path, kLargestTable);
  try {
    Examples examples = in_folders ? examples_in_folders(path) : parse_examples(bytes, absolute(path).parent_path());
    if (examples.empty())
      throw Error("it has no examples; expected {}", in_folders ? "a folder for each label" : "rows of FILE,LABEL");
    for (const auto& [file, labels] : examples) {
      if (std::error_code missing; !is_regular_file(file, missing))
        throw Error("there is no file {}; expected rows of FILE,LABEL, under at most a heading of 'file,label'",
                    file.string());
    }
    return examples;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace saccade::pipeline
