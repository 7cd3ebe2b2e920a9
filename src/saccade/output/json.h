#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "saccade/base/time.h"

namespace saccade::output {

using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8, as in some file names, become U+FFFD.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline double rounded(double value, int decimals) {
  const double unit = std::pow(10, decimals);
  return std::round(value * unit) / unit;
}

inline double rounded(Seconds time) { return rounded(time.count(), 3); }

}  // namespace saccade::output
