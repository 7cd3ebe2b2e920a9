#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "saccade/base/files.h"
#include "saccade/base/stop.h"

namespace saccade::net {

/// In PEM. Each may be empty.
struct Certificates {
  std::string authority, own, own_key;
};

struct Call {
  std::string method = "GET";
  std::string url;
  std::multimap<std::string, std::string> query;
  std::string token;
  std::string user, password;  ///< For digest authentication, if the server asks for it.
  std::string type = "application/json";
  std::string body;
  Path upload;  ///< Sent instead of the body.
  Certificates certificates;
  std::string fingerprint;  ///< If given, the server must have this very certificate.
  Seconds timeout = 30s;
  const StopFlag* stop = nullptr;
};

struct Answer {
  long status = 0;
  nlohmann::ordered_json json;  ///< An empty object if the body is no JSON object.
  std::string body;

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
  /// What the server says is wrong.
  [[nodiscard]] std::string complaint() const;
};

/// Calls a JSON API, with no proxy and no redirects. Throws if there is no answer, or one of over 64 MB.
Answer call(const Call& request);

}  // namespace saccade::net
