#pragma once

#include <string>
#include <vector>

#include "saccade/counting/events/tally.h"
#include "saccade/counting/frame_result.h"

namespace saccade::counting {

/// A traffic survey's sheet: for each 15 minutes, a row per line direction and per movement, with a column per class.
std::string survey_csv(const std::vector<events::Bins::Bin>& quarters, const Legend& legend);

}  // namespace saccade::counting
