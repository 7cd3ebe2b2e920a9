#include "saccade/base/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade {
namespace {

constexpr size_t kFingerprintBytes = 32;

std::string fingerprint_of(const X509& certificate) {
  std::array<unsigned char, kFingerprintBytes> digest{};
  if (X509_digest(&certificate, EVP_sha256(), digest.data(), nullptr) != 1) return "";
  std::vector<std::string> pairs;
  pairs.reserve(digest.size());
  for (const unsigned char byte : digest) pairs.push_back(std::format("{:02X}", byte));
  return join(pairs, ":");
}

bool is_for_host(X509& certificate, const std::string& host) {
  constexpr int kNoAddress = -2;
  const int by_address = X509_check_ip_asc(&certificate, host.c_str(), 0);
  // Home-made certificates often have the address as their common name.
  const unsigned flags = by_address == kNoAddress ? X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS : X509_CHECK_FLAG_NO_WILDCARDS;
  return by_address == 1 || X509_check_host(&certificate, host.data(), host.size(), flags, nullptr) == 1;
}

std::shared_ptr<X509_STORE> store_of(const std::string& pem) {
  std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
  const std::unique_ptr<BIO, int (*)(BIO*)> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto no_password = [](char*, int, int, void*) { return 0; };
  int count = 0;
  for (; X509* certificate = PEM_read_bio_X509(text.get(), nullptr, no_password, nullptr); ++count) {
    X509_STORE_add_cert(store.get(), certificate);
    X509_free(certificate);
  }
  ERR_clear_error();
  if (count == 0) throw Error("holds no certificate in PEM form, which begins with -----BEGIN CERTIFICATE-----");
  X509_STORE_set_flags(store.get(), X509_V_FLAG_PARTIAL_CHAIN);  // what the user names need not be a root
  return store;
}

std::shared_ptr<X509_STORE> load_system_store() {
  std::shared_ptr<X509_STORE> store(X509_STORE_new(), X509_STORE_free);
  const TrustStore system = system_trust_store();
  // A part that cannot be read vouches for no one.
  X509_STORE_load_file(store.get(), system.file.c_str());
  X509_STORE_load_path(store.get(), system.folder.c_str());
  ERR_clear_error();
  return store;
}

}  // namespace

// OpenSSL's own default is the folder that it was built in, which for conda's is not the system's.
TrustStore system_trust_store() {
  constexpr std::array kBundles{"/etc/ssl/certs/ca-certificates.crt",  // Debian, Arch, Alpine
                                "/etc/pki/tls/certs/ca-bundle.crt",    // Fedora
                                "/etc/ssl/ca-bundle.pem"};             // SUSE
  const auto* const bundle = std::ranges::find_if(kBundles, [](const char* file) {
    std::error_code unreadable;
    return std::filesystem::exists(file, unreadable);
  });
  return {environment("SSL_CERT_FILE").value_or(bundle != kBundles.end() ? *bundle : ""),
          environment("SSL_CERT_DIR").value_or("/etc/ssl/certs")};
}

std::string parse_fingerprint(std::string_view text) {
  std::string digits = lower(text.substr(text.rfind('=') + 1));
  std::erase_if(digits, [](unsigned char c) { return c == ':' || c == '-' || std::isspace(c) != 0; });
  if (digits.starts_with("sha256")) digits.erase(0, std::string_view("sha256").size());
  if (digits.size() != 2 * kFingerprintBytes || digits.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw UsageError("expected a certificate's SHA-256 fingerprint, which is 64 hexadecimal digits");
  std::string fingerprint;
  for (size_t i = 0; i < digits.size(); ++i) {
    if (i > 0 && i % 2 == 0) fingerprint += ':';
    fingerprint += static_cast<char>(std::toupper(digits[i]));
  }
  return fingerprint;
}

CertificateVerifier::CertificateVerifier(const Trust& trust)
    : fingerprints_(trust.fingerprints), store_(trust.authorities.empty() ? nullptr : store_of(trust.authorities)) {}

std::optional<CertificateVerifier::Refusal> CertificateVerifier::verify(X509_STORE_CTX& offer,
                                                                        const std::string& host) {
  X509& certificate = *X509_STORE_CTX_get0_cert(&offer);
  const std::string fingerprint = fingerprint_of(certificate);
  std::optional<std::string> reason;
  if (fingerprints_.empty()) {
    reason = check_chain(offer);
    if (!reason && !is_for_host(certificate, host)) reason = "it was issued for another name or address";
  } else if (std::ranges::count(fingerprints_, fingerprint) == 0) {
    reason = "it is not the pinned one";
  }
  if (!reason) return std::nullopt;
  X509_STORE_CTX_set_error(&offer, X509_V_ERR_CERT_UNTRUSTED);
  return Refusal{*reason, fingerprint};
}

std::optional<std::string> CertificateVerifier::check_chain(X509_STORE_CTX& offer) {
  if (!store_) store_ = load_system_store();
  const std::unique_ptr<X509_STORE_CTX, void (*)(X509_STORE_CTX*)> check(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  if (X509_STORE_CTX_init(check.get(), store_.get(), X509_STORE_CTX_get0_cert(&offer),
                          X509_STORE_CTX_get0_untrusted(&offer)) == 1 &&
      X509_STORE_CTX_set_default(check.get(), "ssl_server") == 1) {
    // The least sizes of keys and digests are those of the connection.
    X509_VERIFY_PARAM_set_auth_level(X509_STORE_CTX_get0_param(check.get()),
                                     X509_VERIFY_PARAM_get_auth_level(X509_STORE_CTX_get0_param(&offer)));
    if (X509_verify_cert(check.get()) == 1) return std::nullopt;
  }
  return X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get()));
}

}  // namespace saccade
