#pragma once

#include "saccade/fleet/fleet_state.h"
#include "saccade/fleet/monitor.h"

// From the deployments to what each agent should run.
namespace saccade::fleet {

/// The name of a camera that offloads its detector begins with this, and is also its host's.
inline constexpr char kOffloadPrefix = '@';

inline std::string camera_stage(const std::string& camera) { return "camera/" + camera; }
inline std::string relay_stage(const std::string& camera) { return kRelayPrefix + camera; }

/// By host. Every node has some. A camera is read only while a request is for it.
std::map<std::string, Assignment> make_assignments(const Topology& topology, const std::vector<Card>& models,
                                                   const FleetState& state, const Monitor& monitor,
                                                   const Conditions& conditions);

}  // namespace saccade::fleet
