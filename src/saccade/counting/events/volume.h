#pragma once

#include <optional>
#include <vector>

namespace saccade::events {

/// The usual count, if `count` is far from it: by half, and by much more than chance or the history's own spread.
/// `history` holds the counts of like periods on earlier days, of which three are needed.
std::optional<double> unusual_volume(double count, std::vector<double> history);

}  // namespace saccade::events
