#pragma once

#include "saccade/net/http_server.h"

namespace saccade::server {

/// A file of web/, built into the program.
std::optional<net::Response> page_file(const std::string& path);
std::string openapi_description();

}  // namespace saccade::server
