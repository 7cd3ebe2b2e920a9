#pragma once

#include <string_view>

namespace saccade {

/// How deeply lists and objects nest. The JSON parser's own way to tell takes quadratic time on long lists.
int json_depth(std::string_view json);

}  // namespace saccade
