#pragma once

#include "saccade/library/library.h"
#include "saccade/net/address.h"

namespace saccade::cluster {

/// Runs a coordinator's errands for the step with this signature, one at a time, until the context is stopped.
/// Gives how many it finished.
int work_for(const net::Address& coordinator, const std::string& key, const std::string& signature,
             const Context& context);

}  // namespace saccade::cluster
