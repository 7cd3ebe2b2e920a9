#pragma once

#include <curl/curl.h>

#include "saccade/base/certificates.h"

namespace saccade::net {

/// In place of the certificates that libcurl was built with. Only this module's internals include it.
inline void use_trust_store(CURL* curl, const TrustStore& store) {
  curl_easy_setopt(curl, CURLOPT_CAINFO, store.file.empty() ? nullptr : store.file.c_str());
  curl_easy_setopt(curl, CURLOPT_CAPATH, store.folder.c_str());
}

}  // namespace saccade::net
