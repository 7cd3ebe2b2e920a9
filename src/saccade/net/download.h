#pragma once

#include <functional>
#include <optional>
#include <string>

#include "saccade/base/stop.h"
#include "saccade/base/time.h"

namespace saccade::net {

struct Download {
  std::string url;
  size_t limit_bytes = 0;
  std::optional<std::string> bearer_token;  ///< Not passed on when a redirect leads to another host.
  Seconds connect_timeout = 20s;
  Seconds stall_timeout = 60s;
  std::function<void(size_t bytes_so_far)> progress;
  const StopFlag* stop = nullptr;
};

/// The body of an HTTP or HTTPS URL, following redirects. Honours the usual proxy variables, and
/// CURL_CA_BUNDLE or SSL_CERT_FILE.
std::string fetch(const Download& download);

}  // namespace saccade::net
