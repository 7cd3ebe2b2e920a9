#include <unistd.h>

#include "saccade/base/certificates.h"
#include "saccade/base/thread_budget.h"
#include "saccade/cli/console.h"
#include "saccade/cli/fleet_commands.h"
#include "saccade/cli/library_text.h"
#include "saccade/fleet/helper.h"

namespace saccade::cli {

void join_server(const FleetArguments& arguments, bool json) {
  const auto& [server, fingerprint, name] = arguments.join;
  std::array<char, 256> own{};
  gethostname(own.data(), own.size() - 1);
  const std::string url = server_url(server);
  const size_t authority = url.find("://") + 3;
  if (!fingerprint.empty() && !lower(url).starts_with("https://"))
    throw UsageError("--fingerprint needs an address that begins with https://");
  if (url.find('@') != std::string::npos) throw UsageError("put the token in SACCADE_TOKEN, not in the address");
  const fleet::HelperOptions options{
      .name = name.empty() ? own.data() : name,
      .server = {.url = url,
                 .token = std::string(trim(environment("SACCADE_TOKEN").value_or(""))),
                 .fingerprint = fingerprint.empty() ? "" : parse_fingerprint(fingerprint)},
      .host = net::Address::parse(url.substr(authority, url.find('/', authority) - authority)).host,
      .log = log_line};
  const int threads = arguments.input.threads > 0 ? arguments.input.threads : usable_cpus();
  const int64_t done = fleet::run_helper(options, {.threads = threads, .stop = &interruption()});
  print({{{"detections", done}}, std::format("Did {} for the server\n", count_text(done, "detection"))}, json);
}

}  // namespace saccade::cli
