#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct x509_store_st;
struct x509_store_ctx_st;

namespace saccade {

/// Where this computer keeps the certificates that it trusts. SSL_CERT_FILE and SSL_CERT_DIR override each part.
struct TrustStore {
  std::string file;    ///< Empty if there is none.
  std::string folder;  ///< Several are separated by colons.
};
TrustStore system_trust_store();

/// A certificate's SHA-256 fingerprint as "AB:CD:...". Takes either case, with or without colons or spaces, and
/// after a label such as "sha256 Fingerprint=". Throws UsageError.
std::string parse_fingerprint(std::string_view text);

/// Whom a TLS client believes. With neither part, it is the system's trust store.
struct Trust {
  std::vector<std::string> fingerprints;  ///< Only these certificates pass, whatever their names and dates.
  std::string authorities;                ///< In PEM. Only they vouch for a host.
};

/// Judges servers' certificates. For one thread at a time.
class CertificateVerifier {
 public:
  /// Throws if the authorities are given and hold no certificate.
  explicit CertificateVerifier(const Trust& trust);

  struct Refusal {
    std::string reason;  ///< Continues "the certificate is not trusted: ".
    std::string fingerprint;
  };
  /// `offer` is what OpenSSL gives a verification callback. `host` is the name or address that was asked for.
  std::optional<Refusal> verify(x509_store_ctx_st& offer, const std::string& host);

 private:
  std::optional<std::string> check_chain(x509_store_ctx_st& offer);

  std::vector<std::string> fingerprints_;
  std::shared_ptr<x509_store_st> store_;  ///< The system's is loaded when first needed.
};

}  // namespace saccade
