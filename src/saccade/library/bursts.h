#pragma once

#include <functional>

#include "saccade/library/locations.h"

namespace saccade::library {

struct DatedPhoto {
  Entry file;
  std::string taken;  ///< As media::capture_time() gives it.
};

/// Whether these are the times of two exposures, seconds apart. A copy has its original's time, perhaps without the
/// fraction.
bool are_of_a_burst(const std::string& taken, const std::string& other);

/// Runs of photos of which each was taken within seconds of an earlier one that is `alike`.
std::vector<std::vector<Entry>> find_bursts(std::vector<DatedPhoto> photos,
                                            const std::function<bool(const Entry&, const Entry&)>& alike);

}  // namespace saccade::library
