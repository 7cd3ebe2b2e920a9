#include "saccade/net/http_client.h"

#include <curl/curl.h>
#include <openssl/ssl.h>

#include "saccade/base/error.h"
#include "saccade/base/json_depth.h"
#include "saccade/base/text.h"
#include "saccade/net/curl_trust.h"

namespace saccade::net {
namespace {

size_t gather(char* data, size_t /*always_one*/, size_t count, void* body) {
  constexpr size_t kLargestAnswer = 64'000'000;
  return static_cast<std::string*>(body)->append(data, count).size() > kLargestAnswer ? CURL_WRITEFUNC_ERROR : count;
}

int is_stopped(void* stop, curl_off_t /*total*/, curl_off_t /*now*/, curl_off_t /*upload*/, curl_off_t /*sent*/) {
  return stop != nullptr && static_cast<const StopFlag*>(stop)->requested() ? 1 : 0;
}

void set_certificates(CURL* curl, const Certificates& certificates) {
  if (certificates.authority.empty()) use_trust_store(curl, system_trust_store());
  for (const auto& [option, pem] : {std::pair(CURLOPT_CAINFO_BLOB, &certificates.authority),
                                    {CURLOPT_SSLCERT_BLOB, &certificates.own},
                                    {CURLOPT_SSLKEY_BLOB, &certificates.own_key}}) {
    curl_blob blob{const_cast<char*>(pem->data()), pem->size(), CURL_BLOB_COPY};
    if (!pem->empty()) curl_easy_setopt(curl, option, &blob);
  }
}

/// The verifier must outlive the call.
void pin_certificate(CURL* curl, CertificateVerifier& verifier) {
  const auto prepare = [](CURL*, void* tls, void* pinned) {
    const auto verify = [](X509_STORE_CTX* offer, void* judge) {
      if (!static_cast<CertificateVerifier*>(judge)->verify(*offer, "")) return 1;
      X509_STORE_CTX_set_error(offer, X509_V_ERR_CERT_REJECTED);
      return 0;
    };
    SSL_CTX_set_cert_verify_callback(static_cast<SSL_CTX*>(tls), verify, pinned);
    return CURLE_OK;
  };
  if (curl_easy_setopt(curl, CURLOPT_SSL_CTX_FUNCTION, +prepare) != CURLE_OK)
    throw Error("this build's libcurl cannot check a fingerprint");
  curl_easy_setopt(curl, CURLOPT_SSL_CTX_DATA, &verifier);
  curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https");
}

nlohmann::ordered_json object_in(const std::string& body) {
  using Json = nlohmann::ordered_json;
  constexpr int kDeepest = 64;
  Json json = json_depth(body) <= kDeepest ? Json::parse(body, nullptr, false) : Json();
  return json.is_object() ? json : Json::object();
}

}  // namespace

std::string Answer::complaint() const {
  for (const char* key : {"error", "message"}) {
    if (json.contains(key) && json.at(key).is_string()) return json.at(key);
  }
  return std::format("the server answered with status {}", status);
}

Answer call(const Call& request) {
  std::string url = request.url;
  for (char joint = '?'; const auto& [name, value] : request.query)
    url += std::format("{}{}={}", std::exchange(joint, '&'), name, escaped(value, '%', "-_."));
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = owner.get();
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Expect:"), ("Content-Type: " + request.type).c_str()),
      curl_slist_free_all);
  std::string body;
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 5L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, std::lround(request.timeout / 1ms));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, gather);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request.stop);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  set_certificates(curl, request.certificates);
  std::optional<CertificateVerifier> pinned;
  if (!request.fingerprint.empty()) pin_certificate(curl, pinned.emplace(Trust{{request.fingerprint}}));
  if (!request.token.empty()) {
    if (std::ranges::any_of(request.token, [](unsigned char each) { return std::iscntrl(each) != 0; }))
      throw UsageError("the token has a line break or another control character in it");
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }
  if (!request.user.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_DIGEST | CURLAUTH_ONLY);
    curl_easy_setopt(curl, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request.password.c_str());
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      request.upload.empty() ? nullptr : std::fopen(request.upload.c_str(), "rbe"), std::fclose);
  if (file) {
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, file.get());
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(file_size(request.upload)));
  } else if (!request.upload.empty()) {
    throw Error("{}: {}", request.upload.string(), std::strerror(errno));
  } else if (request.method != "GET") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  }

  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
    throw Error("{}: {}", without_secrets(request.url), curl_easy_strerror(result));
  Answer answer{.json = object_in(body)};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
  answer.body = std::move(body);
  return answer;
}

}  // namespace saccade::net
