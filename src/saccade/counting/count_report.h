#pragma once

#include <string>

#include "saccade/counting/count.h"
#include "saccade/output/json.h"

namespace saccade::counting {

/// docs/counting.md lists the keys. Warnings are left to the caller.
output::Json count_json(const CountResult& result);

std::string count_summary(const CountResult& result);

}  // namespace saccade::counting
