#pragma once

#include <functional>

#include "saccade/base/context.h"
#include "saccade/inference/runtime.h"
#include "saccade/net/address.h"

namespace saccade::fleet {

inline constexpr int kControlPort = 8751, kAgentPort = 8752;

struct AgentOptions {
  std::string name;  ///< A node's, or a partition's.
  net::Address controller;
  std::optional<net::Address> listen;     ///< Without one, any free port on the way to the controller.
  std::optional<net::Address> advertise;  ///< Where others reach it, if not where it listens.
  std::string key;
  inference::RuntimeOptions runtime;
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

/// Runs what the controller assigns until the context's stop flag, which it must have, is raised. While the controller
/// is away, it goes on with the last assignment. Throws only if it cannot start.
void run_agent(const AgentOptions& options, const Context& context);

}  // namespace saccade::fleet
