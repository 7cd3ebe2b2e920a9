#include "saccade/media/connection_guard.h"

#include <openssl/ssl.h>

extern "C" {
#include <libavutil/opt.h>
}

#include <array>
#include <format>
#include <utility>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/ffmpeg.h"

namespace saccade::media {
namespace {

thread_local ConnectionGuard* current_guard = nullptr;

struct UrlParts {
  std::string scheme, host;
  bool has_login = false;
};

UrlParts split_url(const std::string& url) {
  std::array<char, 1024> scheme{}, login{}, host{};
  av_url_split(scheme.data(), scheme.size(), login.data(), login.size(), host.data(), host.size(), nullptr, nullptr, 0,
               url.c_str());
  return {scheme.data(), lower(host.data()), login[0] != 0};
}

/// The name or address that FFmpeg asked for. It attaches its TLS options to each connection.
std::string host_of(X509_STORE_CTX& offer) {
  const auto* connection = static_cast<SSL*>(X509_STORE_CTX_get_ex_data(&offer, SSL_get_ex_data_X509_STORE_CTX_idx()));
  uint8_t* text = nullptr;
  if (av_opt_get(SSL_get_app_data(connection), "verifyhost", 0, &text) < 0) return "";
  std::string host = reinterpret_cast<const char*>(text);
  av_free(text);
  return host;
}

}  // namespace

ConnectionGuard::ConnectionGuard(std::vector<std::string> fingerprints)
    : verifier_({.fingerprints = std::move(fingerprints)}) {}

ConnectionGuard::Scope::Scope(ConnectionGuard& guard) : outer_(std::exchange(current_guard, &guard)) {}
ConnectionGuard::Scope::~Scope() { current_guard = outer_; }

void ConnectionGuard::begin(const std::string& url) {
  hook_openssl();
  url_ = url;
  redirect_.reset();
}

// OpenSSL tells the owner of an "extra data" slot of each new context.
void ConnectionGuard::hook_openssl() {
  const auto on_new = [](void* context, void*, CRYPTO_EX_DATA*, int, long, void*) {
    if (current_guard == nullptr) return;
    SSL_CTX_set_verify(static_cast<SSL_CTX*>(context), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_cert_verify_callback(static_cast<SSL_CTX*>(context), verify, nullptr);
  };
  static const int slot = SSL_CTX_get_ex_new_index(0, nullptr, on_new, nullptr, nullptr);
  if (slot < 0) throw Error("OpenSSL could not be set up to check certificates");
}

int ConnectionGuard::verify(X509_STORE_CTX* offer, void* /*unused*/) {
  if (current_guard == nullptr) return 0;
  const std::string host = host_of(*offer);
  const auto refusal = current_guard->verifier_.verify(*offer, host);
  if (!refusal) return 1;
  current_guard->refusal_ = {
      std::format("the certificate of {} is not trusted: {}. If it is the camera's own, pin it with the camera's "
                  "'fingerprint' setting, or with --fingerprint {}",
                  quote(host), refusal->reason, refusal->fingerprint),
      refusal->fingerprint};
  return 0;
}

void ConnectionGuard::note_log(std::string_view format, va_list arguments) {
  if (current_guard == nullptr) return;
  if (format == "line='%s'\n" || format == "header='%s'\n") {
    current_guard->note_header(va_arg(arguments, const char*));
  } else if (format == "Status %d: Redirecting to %s\n") {
    (void)va_arg(arguments, int);
    current_guard->note_redirect(va_arg(arguments, const char*));
  }
}

// Of several digest challenges, FFmpeg answers the last.
void ConnectionGuard::note_header(std::string_view line) {
  std::string header = lower(line);
  std::erase_if(header, [](char c) { return c == ' ' || c == '"'; });
  if (!header.starts_with("www-authenticate:digest")) return;
  unsupported_digest_ = header.find("algorithm=sha-512") != std::string::npos ? "SHA-512-256"
                        : header.find("algorithm=sha") != std::string::npos   ? "SHA-256"
                                                                              : "";
}

// FFmpeg's RTSP keeps the login for wherever it is sent. Its HTTP does not.
void ConnectionGuard::note_redirect(const std::string& target) {
  const UrlParts from = split_url(url_), to = split_url(target);
  if (from.has_login && (to.host != from.host || (from.scheme == "rtsps" && to.scheme != "rtsps"))) redirect_ = target;
}

std::string ConnectionGuard::login_advice() const {
  if (!unsupported_digest_.empty()) {
    return std::format(
        "it asks for {} digest authentication, which FFmpeg cannot answer. In the camera's own settings, change the "
        "digest algorithm to MD5",
        unsupported_digest_);
  }
  return split_url(url_).has_login ? "the user or password was refused" : "it needs a user and password";
}

}  // namespace saccade::media
