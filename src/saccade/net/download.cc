#include "saccade/net/download.h"

#include <curl/curl.h>

#include <cmath>
#include <memory>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/net/curl_trust.h"
#include "saccade/version.h"

namespace saccade::net {
namespace {

struct Transfer {
  const Download& download;
  const Context& context;
  std::string body;
};

size_t receive(char* data, size_t /*always_one*/, size_t count, void* transfer) {
  auto& [download, context, body] = *static_cast<Transfer*>(transfer);
  if (body.size() + count > download.limit_bytes) return CURL_WRITEFUNC_ERROR;
  body.append(data, count);
  context.report(
      {download.stage, 1.0 * body.size() / download.limit_bytes, std::format("{:.1f} MB", body.size() / 1e6)});
  return count;
}

int poll_stop(void* transfer, curl_off_t /*total*/, curl_off_t /*now*/, curl_off_t /*upload*/, curl_off_t /*sent*/) {
  return static_cast<Transfer*>(transfer)->context.stopped() ? 1 : 0;
}

long whole_seconds(Seconds timeout) { return std::lround(std::clamp<Seconds>(timeout, 1s, 1h).count()); }

}  // namespace

std::string fetch(const Download& download, const Context& context) {
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = owner.get();
  Transfer transfer{download, context};
  curl_easy_setopt(curl, CURLOPT_URL, download.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, std::format("saccade/{}", version()).c_str());
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, whole_seconds(download.connect_timeout));
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, whole_seconds(download.stall_timeout));
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, poll_stop);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (download.bearer_token) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, download.bearer_token->c_str());
  }
  TrustStore trusted = system_trust_store();
  trusted.file = environment("CURL_CA_BUNDLE").value_or(trusted.file);
  use_trust_store(curl, trusted);

  const CURLcode result = curl_easy_perform(curl);
  if (result == CURLE_OK) return std::move(transfer.body);
  std::string cause = curl_easy_strerror(result);  // the detailed message may quote a proxy's password
  if (result == CURLE_WRITE_ERROR) cause = std::format("longer than the expected {} bytes", download.limit_bytes);
  if (result == CURLE_ABORTED_BY_CALLBACK) cause = "interrupted";
  if (result == CURLE_HTTP_RETURNED_ERROR) {
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    cause = std::format("the server answered with status {}", status);
  }
  throw Error("{}: {}", without_secrets(download.url), cause);
}

}  // namespace saccade::net
