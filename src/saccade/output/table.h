#pragma once

#include <string>
#include <vector>

namespace saccade::output {

using Row = std::vector<std::string>;

/// Aligned columns for a terminal. The first row is the heading; columns of numbers are set to the right.
std::string text_table(const std::vector<Row>& cells);

/// One line of RFC 4180 CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const Row& row);

}  // namespace saccade::output
