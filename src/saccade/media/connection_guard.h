#pragma once

#include <cstdarg>
#include <optional>
#include <string>

#include "saccade/base/certificates.h"

namespace saccade::media {

/// Oversees the connections that FFmpeg makes for one source: it judges their certificates, keeps an RTSP password
/// from following a redirect to another host, and notes why a login failed.
///
/// FFmpeg's own options are not enough. They leave the name unchecked when the host is an address, do not reach a
/// playlist's segments, and cannot pin. So the check is put on each OpenSSL context that is made within a Scope.
class ConnectionGuard {
 public:
  explicit ConnectionGuard(std::vector<std::string> fingerprints);

  /// While it lives, what FFmpeg does on this thread is the guard's business.
  class Scope {
   public:
    explicit Scope(ConnectionGuard& guard);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    ConnectionGuard* outer_;
  };

  /// Before FFmpeg is given a URL.
  void begin(const std::string& url);
  /// Whether FFmpeg must be interrupted, because of one of the next two.
  [[nodiscard]] bool objects() const { return refusal_ || redirect_; }

  struct Refusal {
    std::string message, fingerprint;
  };
  [[nodiscard]] const std::optional<Refusal>& refusal() const { return refusal_; }
  /// Where an RTSP server sent us, if the password must not go there.
  [[nodiscard]] const std::optional<std::string>& redirect() const { return redirect_; }
  /// What to add to the news of a 401.
  [[nodiscard]] std::string login_advice() const;

  /// Takes each line of FFmpeg's log, which is the only place where it shows what servers answer.
  static void note_log(std::string_view format, va_list arguments);

 private:
  static void hook_openssl();
  static int verify(x509_store_ctx_st* offer, void* unused);
  void note_header(std::string_view line);
  void note_redirect(const std::string& target);

  CertificateVerifier verifier_;
  std::string url_;
  std::optional<Refusal> refusal_;
  std::optional<std::string> redirect_;
  std::string unsupported_digest_;
};

}  // namespace saccade::media
