#include "saccade/output/table.h"

#include <algorithm>

#include "saccade/base/printable.h"
#include "saccade/base/text.h"

namespace saccade::output {
namespace {

size_t characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

std::string text_table(const std::vector<Row>& cells) {
  std::vector<Row> rows = cells;
  for (Row& row : rows) std::ranges::transform(row, row.begin(), printable_line);
  struct Column {
    size_t width = 0;
    bool numbers = true;
  };
  std::vector<Column> columns(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, characters(row[i]));
      if (&row != rows.data() && !row[i].empty() && !to_number(row[i])) columns[i].numbers = false;
    }
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(columns[i].width - characters(row[i]), ' ');
      text += (i > 0 && columns[i].numbers ? padding + row[i] : row[i] + padding) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string csv_line(const Row& row) {
  Row fields;
  for (const std::string& value : row) {
    std::string field = value.find_first_of("=+-@\t\r") == 0 && !to_number(value) ? "'" : "";
    for (const char c : value) field.append(c == '"' ? 2 : 1, c);
    fields.push_back(field.find_first_of(",;\"\r\n") == std::string::npos ? field : '"' + field + '"');
  }
  return join(fields, ",") + "\n";
}

}  // namespace saccade::output
