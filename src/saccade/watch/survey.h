#pragma once

#include <string>
#include <vector>

#include "saccade/analytics/tally.h"
#include "saccade/watch/step.h"

namespace saccade::watch {

/// A traffic survey's sheet: for each 15 minutes, a row per line direction and per movement, with a column per class.
std::string survey_csv(const std::vector<analytics::Bins::Bin>& quarters, const Legend& legend);

}  // namespace saccade::watch
