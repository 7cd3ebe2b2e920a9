#include "saccade/base/error.h"
#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/inputs.h"
#include "saccade/fleet/agent.h"

namespace saccade::cli {

void run_fleet_agent(const FleetArguments& arguments, bool /*json*/) {
  const FleetArguments::Agent& given = arguments.agent;
  fleet::AgentOptions options{.name = lower(given.name),
                              .controller = net::Address::parse(given.controller, fleet::kControlPort),
                              .key = fleet_key(),
                              .runtime = runtime_for(arguments.models),
                              .log = log_line};
  if (!given.listen.empty()) options.listen = net::Address::parse(given.listen, fleet::kAgentPort);
  if (!given.advertise.empty()) {
    if (!options.listen || options.listen->port == 0)
      throw UsageError("--advertise needs --listen, with a port that stays the same");
    options.advertise = net::Address::parse(given.advertise, options.listen->port);
  }
  fleet::run_agent(options, {.stop = &interruption()});
}

}  // namespace saccade::cli
