#pragma once

#include "saccade/fleet/settings.h"
#include "saccade/output/json.h"

// The forms in which the API and the command line show the fleet.
namespace saccade::fleet {

output::Json json_of(const Request& request, const Controller& controller);
output::Json json_of(const ResultLog::Entry& result);
output::Json json_of(const Impossibility& impossibility);
/// `latencies` may be empty.
output::Json json_of(const Placement& placement, std::span<const double> latencies, const Topology& topology);

/// With the live requests. A tenant sees only its own, the cameras that it may use and the models.
output::Json json_of(const Controller& controller, const Tenant* viewer);

}  // namespace saccade::fleet
