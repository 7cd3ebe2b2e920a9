#pragma once

#include <string>
#include <string_view>

namespace saccade {

std::string base64(std::string_view bytes);

}  // namespace saccade
