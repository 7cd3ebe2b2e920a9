#pragma once

#include <string>

namespace saccade::image {

/// Highway's name for the best vector instructions that this CPU has, such as "AVX2".
std::string vector_instructions();

}  // namespace saccade::image
