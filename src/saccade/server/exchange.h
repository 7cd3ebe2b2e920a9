#pragma once

#include "saccade/output/json.h"
#include "saccade/server/guard.h"

// Reading requests and writing responses. What is wrong with a request throws UsageError or Refusal.
namespace saccade::server {

net::Response json_response(const output::Json& body, int status = 200);
output::Json json_body(const net::Request& request);

std::string text_parameter(const net::Request& request, const std::string& name, const std::string& otherwise = "");
std::optional<int64_t> whole_parameter(const net::Request& request, const std::string& name, int64_t least,
                                       int64_t most);
/// In Unix time.
std::optional<Seconds> time_parameter(const net::Request& request, const std::string& name);

}  // namespace saccade::server
