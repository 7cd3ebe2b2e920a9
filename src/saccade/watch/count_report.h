#pragma once

#include <string>

#include "saccade/output/json.h"
#include "saccade/watch/count.h"

namespace saccade::watch {

/// docs/counting.md lists the keys. Warnings are left to the caller.
output::Json count_json(const CountResult& result);

std::string count_summary(const CountResult& result);

}  // namespace saccade::watch
