#pragma once

#include "saccade/base/context.h"
#include "saccade/fleet/protocol_sockets.h"
#include "saccade/net/http_client.h"

namespace saccade::fleet {

struct HelperOptions {
  std::string name;
  net::Call server;  ///< With the URL of its page, and what it takes to be let in.
  std::string host;  ///< That URL's.
  Log log;
};

/// Lends the context's threads to a server until the stop flag, which it must have, is raised. It pairs again whenever
/// the server falls silent. Throws if the first pairing fails, or the server refuses a later one. Gives the tasks done.
int64_t run_helper(const HelperOptions& options, const Context& context);

}  // namespace saccade::fleet
