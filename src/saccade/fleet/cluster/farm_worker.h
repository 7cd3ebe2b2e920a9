#pragma once

#include "saccade/library/library.h"
#include "saccade/net/address.h"

namespace saccade::cluster {

/// Runs a coordinator's errands for the step with this signature, one at a time, until the means are stopped.
/// Gives how many it finished.
int work_for(const net::Address& coordinator, const std::string& key, const std::string& signature,
             const library::Means& means);

}  // namespace saccade::cluster
