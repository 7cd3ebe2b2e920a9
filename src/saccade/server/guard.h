#pragma once

#include "saccade/base/error.h"
#include "saccade/net/http_server.h"
#include "saccade/server/settings.h"

namespace saccade::server {

/// A request that will not be served.
class HttpError : public Error {
 public:
  HttpError(int code, const std::string& cause) : Error("{}", cause), status(code) {}
  int status;
};

/// Refuses what another site could make a browser send: a request under that site's name, or from its pages.
void check_origin(const net::Request& request, const Settings& settings);
/// Whether its Authorization header has this token.
bool bears(const net::Request& request, const std::string& token);
/// Refuses a request without the token or its cookie, if there is a token.
void check_token(const net::Request& request, const Settings& settings);
/// The Set-Cookie header for whoever knows the token.
std::string session_cookie(const std::string& offered, const Settings& settings);

}  // namespace saccade::server
