#pragma once

#include <optional>
#include <string>

#include "saccade/base/context.h"
#include "saccade/base/time.h"

namespace saccade::net {

struct Download {
  std::string url;
  size_t limit_bytes = 0;                   ///< Also the size that progress is measured against.
  std::string stage;                        ///< Of its progress.
  std::optional<std::string> bearer_token;  ///< Not passed on when a redirect leads to another host.
  Seconds connect_timeout = 20s;
  Seconds stall_timeout = 60s;
};

/// The body of an HTTP or HTTPS URL, following redirects. Honours the usual proxy variables, and
/// CURL_CA_BUNDLE or SSL_CERT_FILE.
std::string fetch(const Download& download, const Context& context);

}  // namespace saccade::net
