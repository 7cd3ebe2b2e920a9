#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::output {

using Json = nlohmann::ordered_json;

/// One line, without control characters. Strings that are not UTF-8, such as some file names, go through
/// escape_bad_utf8().
std::string json_line(const Json& value);

/// Undoes that in JSON that Saccade wrote, so that it is not done twice.
Json with_names_restored(const Json& parsed);

/// The record's values in the order of `keys`, as text. A missing one is empty.
inline std::vector<std::string> row_of(const Json& record, const std::vector<std::string>& keys) {
  std::vector<std::string> row;
  for (const std::string& key : keys) {
    const Json value = record.value(key, Json(""));
    row.push_back(value.is_string() ? value.get<std::string>() : value.dump());
  }
  return row;
}

inline double rounded(double value, int decimals) {
  const double unit = std::pow(10, decimals);
  return std::round(value * unit) / unit;
}

inline double rounded(Seconds time) { return rounded(time.count(), 3); }

}  // namespace saccade::output
