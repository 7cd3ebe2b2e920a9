#pragma once

#include <string>
#include <vector>

#include "saccade/output/json.h"

namespace saccade::server {

/// The YAML with `value` at `path`, or without that key if the value is null. Only that entry's lines change, so
/// comments and order stay. Strings in the value stay literal: they never read the environment.
/// Throws if the layout of the file defeats this.
std::string with_value(const std::string& yaml, const std::vector<std::string>& path, const output::Json& value);

}  // namespace saccade::server
