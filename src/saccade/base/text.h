#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saccade/base/geometry.h"
#include "saccade/base/time.h"

namespace saccade {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);

/// The trimmed pieces between any of `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// The finite number that is the whole of `text`, spaces aside.
std::optional<double> to_number(std::string_view text);

/// The start of `text`, in quotes and without control characters, for use in a message.
std::string quote(std::string_view text);

/// A URL without its user, password and query, any of which may be a secret. Other text is unchanged.
std::string without_secrets(std::string_view location);

/// Every byte but ASCII letters, digits and those in `spared` as `mark` and two hexadecimal digits.
std::string escaped(std::string_view text, char mark, std::string_view spared);

/// "1:02:03", or "2:03" under an hour.
std::string clock_text(Seconds time);

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

// These throw UsageError.
Size parse_size(std::string_view text);         ///< "1280x720"
Seconds parse_duration(std::string_view text);  ///< "90", "90s", "15m", "1h", "7d" or "1:30"

}  // namespace saccade
